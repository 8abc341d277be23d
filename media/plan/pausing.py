"""When a task that has had its time ends. Its spans end with it, and lose what they have begun."""

from collections.abc import Sequence

from media.plan import Plan
from media.plan.assignment import Assignment
from media.plan.spans import can_seek, groups


def may_pause(
    plan: Plan, running: Sequence[Assignment], made: Sequence[Assignment], seconds: float, budget: float
) -> bool:
    """`made` are those that have just made a segment. A viewer who is short gets a second budget."""
    if seconds < budget * (2 if any(each.is_urgent for each in running) else 1):
        return False
    if any(_would_start_over(plan, each) for each in running):
        return False
    if any(_would_start_over(plan, each) for each in made):  # It is done, and the next may take as long.
        return True
    # Just after a segment of the dearest group that runs, the least is lost.
    here = [each for each in made if not each.is_remote]
    busy = (group for group in groups(plan) if any(each.belongs_to(group) for each in (*here, *running)))
    dearest = next(busy, ())
    return any(each.belongs_to(dearest) for each in here)


def _would_start_over(plan: Plan, assignment: Assignment) -> bool:
    """Sound that cannot seek is encoded from its period's start, wherever its span begins."""
    names = assignment.span.renditions
    return bool(plan.only(names).audio) and not can_seek(plan, names)
