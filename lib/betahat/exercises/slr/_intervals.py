"""The ways of getting the multiplier wrong, which every t interval of a line shares."""

from collections.abc import Callable
from typing import Any

from scipy import special

from betahat.checking import Mistake
from betahat.statistics.inference import t_critical


def multiplier_mistakes(
    estimate: Callable[..., Any], se: Callable[..., Any], *, notebook_df: int
) -> list[Mistake]:
    """The mistakes of an interval whose arguments are those of ``estimate``, then the level.

    ``notebook_df`` is the degrees of freedom of the notebook's data, which students may copy.
    """

    def using(multiplier: Callable[[float, int], float]) -> Callable[..., tuple[float, float]]:
        def interval(*arguments: Any) -> tuple[float, float]:
            *data, level = arguments
            margin = multiplier(1 - level, len(data[0])) * se(*data)
            return estimate(*data) - margin, estimate(*data) + margin

        return interval

    return [
        Mistake(
            "normal quantile",
            using(lambda alpha, n: -special.ndtri(alpha / 2)),
            "This multiplier would be right if σ were known. Which distribution allows for "
            "having estimated it?",
            trap="trap-07",
        ),
        Mistake(
            "always 1.96",
            using(lambda alpha, n: 1.96),
            "1.96 suits only a 95% level and a known σ. The multiplier depends on the level and n.",
            trap="trap-07",
        ),
        Mistake(
            "one-sided quantile",
            using(lambda alpha, n: t_critical(alpha, n - 2)),
            "This leaves all of 1 − level in each tail, which doubles the chance of a miss.",
        ),
        Mistake(
            "t on n − 1 degrees of freedom",
            using(lambda alpha, n: t_critical(alpha / 2, n - 1)),
            "This multiplier suits the mean of one sample. How many parameters has a line?",
        ),
        Mistake(
            "t on n degrees of freedom",
            using(lambda alpha, n: t_critical(alpha / 2, n)),
            "This multiplier counts every point as free. Do your degrees of freedom come to n, "
            "less those that fitting the line used up?",
        ),
        Mistake(
            "degrees of freedom fixed",
            using(lambda alpha, n: t_critical(alpha / 2, notebook_df)),
            f"This always uses {notebook_df} degrees of freedom, which suits only the notebook's "
            "data. Work them out from the length of x.",
        ),
        Mistake(
            "level taken for α",
            using(lambda alpha, n: t_critical((1 - alpha) / 2, n - 2)),
            "This gets narrower as the level rises. The level is the area in the middle, "
            "not in the tails.",
        ),
        Mistake(
            "level taken for the tail",
            using(lambda alpha, n: t_critical(1 - alpha, n - 2)),
            "This multiplier has the whole level in the tail above it. If 95% is in the middle, "
            "how much is in each tail?",
        ),
        Mistake(
            "brackets missing in the tail area",
            using(lambda alpha, n: t_critical((1 + alpha) / 2, n - 2)),
            "This multiplier has an area of 1 - level / 2 above it. That is not (1 - level) / 2.",
        ),
        Mistake(
            "ends reversed",
            using(lambda alpha, n: -t_critical(alpha / 2, n - 2)),
            "Your upper end comes first. Either the multiplier is negative or the ends are "
            "swapped. t_critical takes the area above t, and stats.t.ppf the area below it.",
        ),
        Mistake(
            "level ignored",
            using(lambda alpha, n: t_critical(0.025, n - 2)),
            "This is the 95% interval, whatever level is asked for.",
        ),
        Mistake(
            "no multiplier",
            using(lambda alpha, n: 1),
            "This goes one standard error each way. How many does the level call for?",
        ),
    ]
