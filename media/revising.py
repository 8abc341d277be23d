"""Revising a plan for what only decoding shows. Looking for it beforehand would keep every viewer waiting.

Each revision notes what it has learnt, so the same finding cannot come twice.
"""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from media.errors import Damaged, EndsEarly, TrackFault, WrongPlan
from media.plan import Kind, Plan, Rung
from media.plan.timeline import clock
from media.planning import ladder_for, paced
from media.source.picture import require_size
from media.source.shapes import commonest, sample_shapes

SOME_DAMAGE: dict[Kind, str] = {
    "video": "Part of the picture is damaged. It holds still or shows errors there.",
    "audio": "Part of the sound is damaged. It is silent or distorted there.",
}
LOST: dict[Kind, str] = {
    "video": "The picture is damaged, and holds still from {} to {}.",
    "audio": "The sound is damaged, and is silent from {} to {}.",
}


def revise(plan: Plan, source: Path, rungs: Sequence[int], finding: WrongPlan) -> Plan:
    if not isinstance(finding, TrackFault):
        return _reshaped(plan, source, rungs)
    if plan.copies(finding.kind):
        plan = _encoded(plan, finding.kind)
    return _damaged(plan, finding) if isinstance(finding, Damaged) else plan


def keeps_segments(old: Plan, new: Plan) -> bool:
    """Whether what was made under the old plan is right under the new."""
    same_picture = replace(old.picture, varies=True) == replace(new.picture, varies=True)
    return same_picture and (old.cuts, old.renditions) == (new.cuts, new.renditions)


def _damaged(plan: Plan, finding: Damaged) -> Plan:
    warning = SOME_DAMAGE[finding.kind]
    warnings = [each for each in plan.warnings if each != warning]
    if isinstance(finding, EndsEarly):
        plan, warning = _shortened(plan, finding)
    damaged = tuple(dict.fromkeys([*plan.damaged, finding.kind]))
    return replace(plan, damaged=damaged, warnings=tuple(dict.fromkeys([*warnings, warning])))


def _encoded(plan: Plan, kind: Kind) -> Plan:
    if kind == "audio":
        return replace(plan, sounds=tuple(replace(sound, copied=False) for sound in plan.sounds))
    return paced(replace(plan, rungs=tuple(Rung(r.name, r.width, r.height, r.step) for r in plan.rungs)))


def _shortened(plan: Plan, end: EndsEarly) -> tuple[Plan, str]:
    take = next(take for take in plan.takes if take.frame == end.take)
    extents = take.extents | {
        end.stream: replace(take.extents[end.stream], last=end.seconds, ends_early=True)
    }
    takes = tuple(replace(take, extents=extents) if each is take else each for each in plan.takes)
    until = plan.seconds(plan.take_end(take))
    return replace(plan, takes=takes), LOST[end.kind].format(clock(max(0, end.seconds)), clock(until))


def _reshaped(plan: Plan, source: Path, rungs: Sequence[int]) -> Plan:
    """With the ladder of the shape that most of the picture has."""
    picture = replace(plan.picture, varies=True)
    # Frames are sampled as they are stored, so a cropped picture keeps the size that its header gives.
    shapes = (
        [] if picture.stream is None or picture.is_cropped else sample_shapes(plan, source, picture.stream)
    )
    if shapes:
        width, height, aspect = commonest(shapes)
        require_size(width, height)
        picture = replace(picture, width=width, height=height, pixel_aspect=aspect)
    if picture == replace(plan.picture, varies=True) and not plan.copies("video"):
        return replace(plan, picture=picture)
    facts = plan.facts | {"Size": f"changes, and is mostly {picture.width}×{picture.height}"}
    return paced(replace(plan, picture=picture, rungs=ladder_for(picture, rungs, plan.rate), facts=facts))
