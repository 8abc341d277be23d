"""Numbers as people read them. static/js/format.js does the same for what only the browser knows."""

from datetime import datetime

from models.fields import now


def clock(seconds: float) -> str:
    minutes, second = divmod(max(1, round(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def size(count: int) -> str:
    power = min(4, (len(str(count)) - 1) // 3)
    return f"{count / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{count} B"


def roughly(seconds: float) -> str:
    if seconds < 59.5:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def elapsed(seconds: float) -> str:
    """For a time that was measured."""
    if seconds < 60:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    return "{} min {} s".format(*divmod(round(seconds), 60))


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


def ago(moment: datetime) -> str:
    """Needs no time zone, which the server does not know."""
    seconds = (now() - moment).total_seconds()
    if seconds >= 14 * 86400:
        return day(moment)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
