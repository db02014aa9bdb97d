import pytest

import betahat as bh


def test_later_outcomes_are_drawn_beside_their_own_labels():
    players = bh.datasets.load("batting").set_index("player")
    (axes,) = bh.james_stein(players.early, 0.0043).plot(players.later.sort_index()).axes
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert list(axes.lines[2].get_xdata()) == players.later[names].tolist()


def test_later_is_one_outcome_for_each_estimate():
    with pytest.raises(bh.BetahatError, match="'later' has shape"):
        bh.james_stein([1, 2, 3, 9], variance=1).plot(later=[[1, 2]] * 4)
