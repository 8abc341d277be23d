"""Times in a video as people write them: 1:05, 75:00 or 1:15:00."""

import re

TIME = r"(?:[0-9]{1,2}:[0-5][0-9]|[0-9]{1,4}):[0-5][0-9](?:\.[0-9]{1,3})?"
# Not a part of something longer, nor a time of day.
IN_TEXT = re.compile(rf"(?<![\w:.])({TIME})(?!\w|:[0-9]|\s?[ap]\.?m\b)", re.IGNORECASE)


def seconds_of(time: str) -> float:
    return sum(float(part) * 60.0**power for power, part in enumerate(reversed(time.split(":"))))


def time_of(seconds: float) -> str:
    minutes, second = divmod(round(seconds, 3), 60)
    hour, minute = divmod(int(minutes), 60)
    rest = f"{second:06.3f}".rstrip("0").rstrip(".")
    return f"{hour}:{minute:02}:{rest}" if hour else f"{minute}:{rest}"
