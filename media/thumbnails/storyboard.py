"""Scrubbing previews: sprites of thumbnails, and a WebVTT file that says which one shows when."""

import math
from pathlib import Path

from PIL import Image

from media.errors import writing
from media.plan import Plan, Rung
from media.thumbnails.frames import Fetch, Size, first_frames, spaced_frames

BOX = 240  # a thumbnail's long side
COLUMNS = ROWS = 5
MAX_THUMBNAILS = 200  # each may be a download
SHORT_VIDEO = 120  # seconds; a longer one has enough segments to take a thumbnail from the start of each
SHORT_VIDEO_THUMBNAILS = 50


def make_storyboard(plan: Plan, fetch: Fetch, out: Path) -> None:
    """Write storyboard.vtt and its sprites into `out`, from the stored stream."""
    starts, frames = thumbnails(plan, fetch, out)
    width, height = frames[0].size
    cues = ["WEBVTT\n"]
    ends = [*starts[1:], plan.duration]
    with writing("the storyboard"):
        for sheet, first in enumerate(range(0, len(frames), COLUMNS * ROWS)):
            tiles = frames[first : first + COLUMNS * ROWS]
            name = f"storyboard-{sheet}.jpg"
            columns, rows = min(COLUMNS, len(tiles)), math.ceil(len(tiles) / COLUMNS)
            sprite = Image.new("RGB", (width * columns, height * rows))
            for place, tile in enumerate(tiles):
                x, y = place % COLUMNS * width, place // COLUMNS * height
                sprite.paste(tile, (x, y))
                timing = f"{_timestamp(starts[first + place])} --> {_timestamp(ends[first + place])}"
                cues.append(f"{timing}\n{name}#xywh={x},{y},{width},{height}\n")
            sprite.save(out / name, quality=75)
        (out / "storyboard.vtt").write_text("\n".join(cues))


def thumbnails(plan: Plan, fetch: Fetch, scratch: Path) -> tuple[list[float], list[Image.Image]]:
    """Small frames from all along the video, and their times."""
    rung, size = _smallest_fit(plan)
    if plan.duration > SHORT_VIDEO or plan.video.still:
        stride = plan.segment_count if plan.video.still else math.ceil(plan.segment_count / MAX_THUMBNAILS)
        segments = range(0, plan.segment_count, stride)
        starts = [plan.seconds(plan.boundaries[number]) for number in segments]
        return starts, first_frames(plan, rung, segments, size, fetch, scratch)
    every = round(math.ceil(plan.duration / SHORT_VIDEO_THUMBNAILS) * plan.rate / rung.step)
    frames = spaced_frames(plan, rung, every, size, fetch, scratch)
    return [plan.seconds(number * every * rung.step) for number in range(len(frames))], frames


def _smallest_fit(plan: Plan) -> tuple[Rung, Size]:
    rung = ([rung for rung in plan.rungs if max(rung.width, rung.height) >= 0.6 * BOX] or plan.rungs[:1])[-1]
    scale = min(1, BOX / max(rung.width, rung.height))
    return rung, (max(1, round(rung.width * scale)), max(1, round(rung.height * scale)))


def _timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
