"""How far a plan has come, from the number of segments stored for each rendition."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from media.plan import Plan, Rendition

R = TypeVar("R", bound=Rendition)


def is_done(plan: Plan, stored: Mapping[str, int]) -> bool:
    return not unfinished(plan, plan.renditions, stored)


def progress(plan: Plan, stored: Mapping[str, int]) -> float:
    """The share of the plan's work that is stored, from 0 to 1."""
    costs = plan.costs()
    done = sum(cost * (plan.boundaries[stored.get(name, 0)] / plan.frames) for name, cost in costs.items())
    return done / sum(costs.values())


def unfinished(plan: Plan, renditions: Sequence[R], stored: Mapping[str, int]) -> list[R]:
    return [each for each in renditions if stored.get(each.name, 0) < plan.segment_count]


def checkpoint(renditions: Sequence[Rendition], stored: Mapping[str, int]) -> int:
    """How many segments all of them have."""
    return min((stored.get(rendition.name, 0) for rendition in renditions), default=0)
