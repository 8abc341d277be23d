"""How media work fails. The class decides the response; the message is for users."""


class MediaError(Exception):
    """`str()` is a sentence for users, free of server paths; `log` is the end of FFmpeg's output."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class Refused(MediaError):
    """The file can never work."""


class ReadFailed(MediaError):
    """The original could not be read, which may well pass. Nothing made from that read is kept."""


class WriteFailed(MediaError):
    """Output could not be written, which may well pass."""


class EncodeFailed(MediaError):
    """FFmpeg failed, or made something other than what was planned."""
