import hashlib
import struct

import numpy as np
import pytest

import betahat as bh
from betahat.data.datasets import recipe

PERSONAL = [name for name in bh.datasets.names() if recipe(name)]


def sample(student, class_key="5eed"):
    return bh.personal_sample(student, class_key=class_key)


def test_a_sample_follows_from_a_standard_hash_alone():
    # printf ada | openssl dgst -sha256 -hmac 5eed
    key = "6844e349f808ade41ca28297eea79ea8"
    stream = hashlib.shake_256(f"{key} yugo sales".encode()).digest(40)
    factor, _, *noise = (each / 2**32 for each in struct.unpack("<10I", stream))
    by_hand = [
        round(sold * (0.7 + 0.6 * factor) * (0.95 + 0.1 * share))
        for sold, share in zip(bh.datasets.load("yugo")["sales"], noise, strict=True)
    ]
    assert sample("ada").load("yugo")["sales"].tolist() == by_hand


def test_the_id_and_the_class_decide_it_but_not_how_the_id_is_typed():
    assert sample(" JOSE\u0301 ") == sample("josé")
    assert sample(1815) == sample("1815")
    assert len({sample("ada").key, sample("bob").key, sample("ada", "beef").key}) == 3


@pytest.mark.parametrize("name", PERSONAL)
def test_only_the_declared_columns_change_and_they_keep_blanks_and_signs(name):
    real, own = bh.datasets.load(name), sample("ada").load(name)
    changed = [column for column in own if not own[column].equals(real[column])]
    assert set(changed) == set(recipe(name)) - {"without"}
    np.testing.assert_array_equal(np.sign(own[changed]), np.sign(real[changed]))


def test_what_the_questions_say_of_the_data_stays_true():
    for own in map(sample, range(50)):
        assert own.load("batting").set_index("player")["early"].idxmax() == "Roberto Clemente"
        assert own.load("home_computers")["percent"].max() < 100
        sales = own.load("yugo")["sales"]
        assert sales[3] < 0.75 * sales[2] == 0.75 * sales.max()
        assert (
            bh.robust("log_light ~ log_temperature", own.load("stars"), loss="tukey").coef.iloc[1]
            < 0
        )


def test_a_data_set_with_no_personal_version_says_so():
    with pytest.raises(bh.BetahatError, match="no personal version"):
        sample("ada").load("anscombe")
