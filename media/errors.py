"""How media work fails. The class decides the response; the message is for users."""

from collections.abc import Iterator
from contextlib import contextmanager

from media.plan import Kind


class MediaError(Exception):
    """`str()` is a sentence for users, free of server paths; `log` is the end of FFmpeg's output."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class UnusableMedia(MediaError):
    """The file can never work."""


class ReadFailed(MediaError):
    """The original could not be read, which may well pass. Nothing made from that read is kept."""


class WriteFailed(MediaError):
    """Output could not be written, which may well pass."""


class EncodeFailed(MediaError):
    """FFmpeg failed, or made something other than what was planned."""


class FfmpegKilled(EncodeFailed):
    """From outside, as by a kernel that is short of memory."""


class PlanMismatch(EncodeFailed):
    """Decoding showed what no header could. `planning.revising` makes a plan that allows for it."""


class GeometryChanged(PlanMismatch):
    """A frame has another size or shape than the plan's."""


class TrackError(PlanMismatch):
    def __init__(self, message: str, kind: Kind) -> None:
        super().__init__(message)
        self.kind = kind


class PassthroughFailed(TrackError):
    """A track could not be copied, though it may yet be encoded."""


class TrackDamaged(TrackError):
    """Some of the picture or the sound does not decode."""


class TrackEndedEarly(TrackDamaged):
    """Nothing of a stream decodes after `seconds` on the timeline. `period` is its period's first frame."""

    def __init__(self, message: str, kind: Kind, stream: int, period: int, seconds: float) -> None:
        super().__init__(message, kind)
        self.stream, self.period, self.seconds = stream, period, seconds


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Report a full or broken disk as `WriteFailed`."""
    try:
        yield
    except OSError as error:
        raise WriteFailed(f"Could not write {what}: {error.strerror or 'disk error'}.", str(error)) from error
