"""Choosing a poster: an early frame with something to see in it."""

from pathlib import Path

from PIL import Image, ImageStat

from media.errors import writing
from media.plan import Plan
from media.thumbnails.frames import Fetch, first_frames, frame_at
from media.thumbnails.storyboard import thumbnails

PLACES = (0.15, 0.35, 0.6)  # shares of the duration, in order of preference
MAX_LINES = 1080
GOOD, DULL = 30, 8  # interest


def make_poster(plan: Plan, fetch: Fetch, out: Path) -> None:
    """Write poster.jpg into `out`, from the stored stream."""
    rung = next((rung for rung in plan.rungs if rung.lines <= MAX_LINES), plan.rungs[-1])
    segments = sorted({plan.segment_at(place * plan.frames) for place in PLACES})
    candidates = first_frames(plan, rung, segments, (rung.width, rung.height), fetch, out)
    poster = max(candidates, key=_interest)
    if _interest(poster) < DULL and not plan.video.still:  # look through the whole video
        time, best = max(zip(*thumbnails(plan, fetch, out), strict=True), key=lambda pair: _interest(pair[1]))
        if _interest(best) > _interest(poster) + 1:
            poster = frame_at(plan, rung, round(time * plan.rate), fetch, out)
    with writing("the poster"):
        poster.save(out / "poster.jpg", quality=85)


def _interest(frame: Image.Image) -> float:
    """Contrast, with a little for not being black. All good frames tie, so the earliest wins."""
    grey = ImageStat.Stat(frame.resize((160, 90), Image.Resampling.NEAREST).convert("L"))
    return min(GOOD, grey.stddev[0] + min(grey.mean[0], 60) / 12)
