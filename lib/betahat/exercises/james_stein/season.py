"""How much of an early lead to keep (13_james_stein/1_shrinkage)."""

import pandas as pd

from betahat.checking import Mistake, Number
from betahat.statistics import shrinkage, slr


def _share_after(players: pd.DataFrame, at_bats: float) -> float:
    z = players["early"].to_numpy()
    # One mistake gives a fractional number of at bats, which is not a count of trials.
    return shrinkage.factor(z, shrinkage.proportion_variance(z, 1) / at_bats)


HINDSIGHT_SHARE = Number(
    "james_stein.hindsight_share",
    data="batting",
    reference=lambda d: slr.slope(d["early"].to_numpy(), d["later"].to_numpy()),
    why="It is the slope of later on early, and a slope below 1 is regression to the mean. "
    "James–Stein came close to it without seeing a single later average.",
    mistakes=[
        Mistake(
            "the James–Stein share",
            lambda d: _share_after(d, 45),
            "This is the share estimated from the early averages alone. Hindsight uses the later.",
        ),
        Mistake(
            "x and y exchanged",
            lambda d: slr.slope(d["later"].to_numpy(), d["early"].to_numpy()),
            "This predicts the early average from the later one.",
        ),
        Mistake(
            "the correlation",
            lambda d: d["early"].corr(d["later"]),
            "This is the correlation. It equals the slope only when the two spreads are equal.",
        ),
        Mistake(
            "the share removed",
            lambda d: 1 - slr.slope(d["early"].to_numpy(), d["later"].to_numpy()),
            "This is the share of each deviation that is removed. How much is kept?",
        ),
    ],
    hints=[
        "The forecasts lie on a straight line in `early`. Which feature of that line is $c$?",
        r"Set the derivative of $\sum [(y_i - \bar z) - c(z_i - \bar z)]^2$ to zero.",
        "The result is $S_{xy}/S_{xx}$ of chapter 1, with `early` as x and `later` as y.",
    ],
)

LONGER_RECORD = Number(
    "james_stein.longer_record",
    data="batting",
    reference=lambda d: _share_after(d, 450),
    why="The same table now means mostly skill. The share depends on the spread against the noise.",
    mistakes=[
        Mistake(
            "the old variance",
            lambda d: _share_after(d, 45),
            "This is the share for 45 at bats. What do more at bats do to the variance?",
        ),
        Mistake(
            "the share removed",
            lambda d: 1 - _share_after(d, 450),
            "This is the share of each deviation that is removed. How much is kept?",
        ),
        Mistake(
            "variance scaled like a standard error",
            lambda d: _share_after(d, 45 * 10**0.5),
            "This divides the variance by √10. That is what happens to σ, not to σ².",
        ),
        Mistake(
            "share scaled by ten",
            lambda d: 10 * _share_after(d, 45),
            "This is ten times the old share. It is the variance that changes tenfold.",
        ),
    ],
    hints=[
        "The averages are the same, so $S$ is too. Which part of $c$ changes?",
        "Work out the variance again, for the new number of trials.",
        "Pass `proportion_variance(early, 450)` to `share_kept`.",
    ],
)

EXERCISES = [HINDSIGHT_SHARE, LONGER_RECORD]
