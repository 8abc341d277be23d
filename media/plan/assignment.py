"""A span that runs."""

from msgspec import Struct

from media.plan.spans import Group, Span


class Assignment(Struct, eq=False):
    """Its span shrinks from the start as it is made, and from the end when another takes over."""

    span: Span
    since: float  # when it began its present segment
    is_for_viewer: bool = False  # it has every core, and the others get what it leaves
    is_urgent: bool = False  # it runs only for as long as that viewer needs it
    is_remote: bool = False
    is_warm: bool = False  # it has made a segment
    frozen_seconds: float = 0  # since it began its present segment

    def seconds_spent(self, now: float) -> float:
        """On its present segment."""
        return now - self.since - self.frozen_seconds

    def belongs_to(self, group: Group) -> bool:
        return self.span.renditions[0] in group
