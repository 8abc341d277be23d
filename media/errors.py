"""How media work fails. The class decides the response; the message is for users."""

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


class WrongPlan(EncodeFailed):
    """Decoding showed what no header could. `media.revising` makes a plan that allows for it."""


class Reshaped(WrongPlan):
    """A frame has another size or shape than the plan's."""


class TrackFault(WrongPlan):
    def __init__(self, message: str, kind: Kind) -> None:
        super().__init__(message)
        self.kind = kind


class CannotCopy(TrackFault):
    """Copying the picture or the sound failed."""


class Damaged(TrackFault):
    """Some of the picture or the sound does not decode."""


class EndsEarly(Damaged):
    """Nothing of a stream decodes after `seconds` on the timeline, in the take that starts at that frame."""

    def __init__(self, message: str, kind: Kind, stream: int, take: int, seconds: float) -> None:
        super().__init__(message, kind)
        self.stream, self.take, self.seconds = stream, take, seconds
