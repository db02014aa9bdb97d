import numpy as np

from betahat.grading.pages.spread import spread_of


def test_quartiles_are_those_of_r():
    # quantile(c(12, 30, 31.5, 40, 47, 47), c(.25, .5, .75))
    spread = spread_of([12, 30, 31.5, 40, 47, 47], out_of=47)
    assert (spread.lower_quartile, spread.median, spread.upper_quartile) == (30.375, 35.75, 45.25)
    assert (spread.width, spread.bars) == (5, [0, 0, 1, 0, 0, 0, 2, 0, 1, 2])


def test_a_class_of_one_and_a_chapter_of_no_points_have_a_spread():
    assert spread_of([0], out_of=0).bars == [1]


def test_every_mark_is_in_its_bar_with_extra_credit_and_deductions():
    rng = np.random.default_rng(0)
    for out_of in rng.integers(1, 500, 50):
        marks = rng.integers(-2, out_of + 4, 30) / 1
        spread = spread_of(list(marks), out_of)
        edges = spread.start + spread.width * np.arange(len(spread.bars) + 1)
        assert spread.bars == list(np.histogram(marks, edges)[0])
        assert sum(spread.bars) == 30 and len(spread.bars) <= 17
