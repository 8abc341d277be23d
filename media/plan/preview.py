"""What can be watched while a video is encoded, and how fast that is expected to grow."""

from collections.abc import Mapping

from msgspec.structs import replace

from media.plan import Plan

PREVIEW_LINES = 480
# The share of the expected speed that a viewer can count on: sources, servers and moments all differ.
DEPENDABLE_SHARE = 0.3
SAFE_SPEED = 1.3  # times real time


def choose_preview_rungs(plan: Plan, cores: int) -> Plan:
    """If a viewer would catch up with the whole ladder, mark the small rungs to go ahead of the rest."""
    if preview_speed(plan, cores) >= SAFE_SPEED:
        return plan
    most = max(PREVIEW_LINES, plan.rungs[-1].lines)
    return replace(plan, rungs=tuple(replace(rung, is_preview=rung.lines <= most) for rung in plan.rungs))


def preview_speed(plan: Plan, cores: int) -> float:
    """In times real time, while somebody watches."""
    return DEPENDABLE_SHARE * cores * plan.duration / for_preview(plan).work


def for_preview(plan: Plan) -> Plan:
    """Without the rungs that may lag far behind: a player that switched to one would lose its place."""
    ahead = [rung for rung in plan.rungs if rung.passthrough or rung.is_preview]
    return replace(plan, rungs=tuple(ahead or plan.rungs))


def preview_renditions(plan: Plan, stored: Mapping[str, int]) -> tuple[str, ...]:
    """What to offer: nothing until all of it can play."""
    names = tuple(rendition.name for rendition in for_preview(plan).renditions)
    return names if plan.rungs and all(stored.get(name) for name in names) else ()
