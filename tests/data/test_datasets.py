import pytest

import betahat as bh


@pytest.mark.parametrize("name", bh.datasets.names())
def test_every_data_set_has_its_credit_and_each_column_explained(name):
    about = bh.datasets.about(name)
    assert all([about.title, about.credit, about.source, about.licence])
    assert list(about.columns) == bh.datasets.load(name).columns.tolist()


def test_an_unknown_data_set_gets_the_nearest_name():
    with pytest.raises(bh.BetahatError, match="Did you mean 'faithful'"):
        bh.datasets.load("faithfull")


def test_a_frame_is_not_a_data_sets_name(d):
    with pytest.raises(bh.BetahatError, match="name, in quotes"):
        bh.datasets.load(d)
