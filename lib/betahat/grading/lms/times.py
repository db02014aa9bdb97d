"""The times in a download, which are local and do not say where."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from betahat.errors import BetahatError
from betahat.grading.class_folder.hand_ins import read_timestamp

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CLOCK = r",?\s+(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)\s*(?:(?P<half>[ap])\.?m\.?)?"
# No date of numbers alone, such as 01-02-2026: it can be read in two ways.
_SPELLINGS = [
    r"(?P<month>[a-z]+)\.? (?P<day>\d\d?),? (?P<year>\d{4})" + _CLOCK,
    r"(?P<day>\d\d?)\.? (?P<month>[a-z]+)\.?,? (?P<year>\d{4})" + _CLOCK,
]


def zone_called(name: str) -> ZoneInfo:
    zones = {zone.casefold(): zone for zone in available_timezones()}
    if name.casefold() not in zones:
        raise BetahatError(
            f"There is no time zone '{name}'. Name one like America/New_York, Europe/Paris or UTC."
        )
    return ZoneInfo(zones[name.casefold()])


def local_time(text: str) -> datetime | None:
    """The time in the name of an LMS's file, if it is spelled in a known way.

    >>> print(local_time("Sep 15, 2026 1210 AM"), local_time("2026-09-14-21-05-33"))
    2026-09-15 00:10:00 2026-09-14 21:05:33
    """
    try:
        for spelling in _SPELLINGS:
            if found := re.fullmatch(spelling, text.casefold()):
                hour, month = int(found["hour"]), _MONTHS.index(found["month"][:3]) + 1
                if found["half"]:
                    hour = hour % 12 + 12 * (found["half"] == "p")
                return datetime(
                    int(found["year"]), month, int(found["day"]), hour, int(found["minute"])
                )
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def utc_time(text: str, zone: ZoneInfo | None) -> str | None:
    """A time as ``timestamp.txt`` holds it. No ``zone`` means this computer's.

    An hour that the clocks repeat is read as the earlier one, in the student's favour.

    >>> utc_time("Sep 14, 2026 905 PM", ZoneInfo("America/New_York"))
    '2026-09-15 01:05:00 UTC'
    """
    try:
        if local := local_time(text):
            time = local.replace(tzinfo=zone).astimezone(UTC)
        elif re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text):
            time = read_timestamp(text)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    return f"{time.replace(tzinfo=None)} UTC"
