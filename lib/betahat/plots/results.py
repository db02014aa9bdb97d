"""The check that a plot was given the kind of result that it draws."""

from betahat.errors import BetahatError


def require_result(given: object, kind: type, model: str) -> None:
    """Refuse anything but a ``kind``, which is what ``model`` returns."""
    if not isinstance(given, kind):
        raise BetahatError(f"This plot takes the result of {model}, not {type(given).__name__}.")
