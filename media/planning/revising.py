"""Revising a plan for what only decoding shows. Looking for it beforehand would keep every viewer waiting.

Each revision notes what it has learnt, so the same mismatch cannot come twice.
"""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from media.errors import PlanMismatch, TrackDamaged, TrackEndedEarly, TrackError
from media.plan import Kind, Plan
from media.plan.ladder import build_ladder
from media.plan.passthrough import without_passthrough
from media.plan.timeline import as_clock
from media.planning.geometry import usual_geometry
from media.source.video import require_size

SOME_DAMAGE: dict[Kind, str] = {
    "video": "Part of the picture is damaged. It holds still or shows errors there.",
    "audio": "Part of the sound is damaged. It is silent or distorted there.",
}
LOST: dict[Kind, str] = {
    "video": "The picture is damaged, and holds still from {} to {}.",
    "audio": "The sound is damaged, and is silent from {} to {}.",
}


def revise(plan: Plan, source: Path, rungs: Sequence[int], mismatch: PlanMismatch) -> Plan:
    if not isinstance(mismatch, TrackError):
        return _with_usual_geometry(plan, source, rungs)
    if mismatch.kind == "audio":
        plan = replace(plan, audio=tuple(replace(track, passthrough=False) for track in plan.audio))
    elif plan.has_passthrough("video"):
        plan = without_passthrough(plan)
    return _damaged(plan, mismatch) if isinstance(mismatch, TrackDamaged) else plan


def keeps_segments(old: Plan, new: Plan) -> bool:
    """Whether what was made under the old plan is right under the new."""
    same_video = replace(old.video, variable_size=True) == replace(new.video, variable_size=True)
    return same_video and (old.boundaries, old.renditions) == (new.boundaries, new.renditions)


def _damaged(plan: Plan, mismatch: TrackDamaged) -> Plan:
    warning = SOME_DAMAGE[mismatch.kind]
    warnings = [each for each in plan.warnings if each != warning]
    if isinstance(mismatch, TrackEndedEarly):
        plan, warning = _shortened(plan, mismatch)
    damaged = tuple(dict.fromkeys([*plan.damaged, mismatch.kind]))
    return replace(plan, damaged=damaged, warnings=tuple(dict.fromkeys([*warnings, warning])))


def _shortened(plan: Plan, end: TrackEndedEarly) -> tuple[Plan, str]:
    period = next(period for period in plan.periods if period.frame == end.period)
    extent = replace(period.extents[end.stream], last=end.seconds, ends_early=True)
    shortened = replace(period, extents=period.extents | {end.stream: extent})
    periods = tuple(shortened if each is period else each for each in plan.periods)
    since, until = as_clock(max(0, end.seconds)), as_clock(plan.seconds(plan.period_end(period)))
    return replace(plan, periods=periods), LOST[end.kind].format(since, until)


def _with_usual_geometry(plan: Plan, source: Path, rungs: Sequence[int]) -> Plan:
    """With the ladder of the shape that most of the picture has."""
    video = replace(plan.video, variable_size=True)
    if usual := usual_geometry(plan, source):
        width, height, aspect = usual
        require_size(width, height)
        video = replace(video, width=width, height=height, pixel_aspect=aspect)
    if video == replace(plan.video, variable_size=True) and not plan.has_passthrough("video"):
        return replace(plan, video=video)
    info = plan.source_info | {"Size": f"changes, and is mostly {video.width}×{video.height}"}
    plan = replace(plan, video=video, rungs=build_ladder(video, rungs, plan.rate), source_info=info)
    return without_passthrough(plan)
