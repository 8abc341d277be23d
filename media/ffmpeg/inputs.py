"""How FFmpeg reads the upload, and what each container allows."""

import os
from base64 import b64encode
from pathlib import Path

from msgspec import Struct

from media.plan import Period, Plan

# Generous, as a capture's first keyframe may come late. Reading stops once every stream is known.
ANALYSIS = ("-analyzeduration", "20M", "-probesize", "64M")
PROTOCOLS = "file,subfile,concatf,data"
DEMUXER_OPTIONS = {
    "mpegts": ("-resync_size", "2000M"),  # or it takes 64 KiB of damage for the end
    "data": ("-raw_packet_size", str(1 << 20)),
}
# Containers that may be joined end to end or captured from a broadcast, so that their clocks jump.
DISCONTINUOUS = ("mpegts", "mpeg")
# Containers that can be read from the middle, and that need not list their streams at the start.
STREAMED = (*DISCONTINUOUS, "flv")

ByteRange = tuple[int, int]  # the first byte, and the one after the last


class Input(Struct, frozen=True):
    """What one FFmpeg input reads: the upload, or some ranges of its bytes end to end."""

    path: Path
    container: str  # FFmpeg's demuxer; empty until it is known
    ranges: tuple[ByteRange, ...] = ()
    seek: float = 0.0  # seconds from the first timestamp in them

    @property
    def offset(self) -> int:
        """What turns a position in the last range, as FFmpeg gives it, into one in the file."""
        return self.ranges[-1][1] - self.size if self.ranges else 0

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.ranges) if self.ranges else self.path.stat().st_size

    def within(self, *ranges: ByteRange) -> "Input":
        return Input(self.path, self.container, ranges)

    def as_bytes(self) -> list["Input"]:
        """Each range alone, with no demuxer to explain a failed read away."""
        return [Input(self.path, "data", (each,)) for each in self.ranges] or [Input(self.path, "data")]

    def arguments(self) -> list[str]:
        """FFmpeg reads this and nothing else."""
        # The frames before the seek's target are kept: the last of them may still be on screen.
        seek = ["-noaccurate_seek", "-ss", f"{self.seek:.3f}"] if self.seek > 0 else []
        demuxer = ["-f", self.container, *DEMUXER_OPTIONS.get(self.container, ())] if self.container else []
        return [*seek, "-protocol_whitelist", PROTOCOLS, *demuxer, "-i", self._address()]

    def _address(self) -> str:
        whole = f"file:{self.path.absolute()}"
        pieces = [f"subfile,,start,{start},end,{end},,:{whole}" for start, end in self.ranges] or [whole]
        if len(pieces) == 1:
            return pieces[0]
        # `concat:` would split a path that has a bar in it. A list can quote, and need not be a file.
        listing = "\n".join("'" + piece.replace("'", r"'\''") + "'" for piece in pieces)
        joined = f"concatf:data:text/plain;base64,{b64encode(os.fsencode(listing)).decode()}"
        # After a read that fails just past a join, it would repeat that range's start for ever.
        return f"subfile,,start,0,end,{self.size},,:{joined}"


def stream_input(plan: Plan, source: Path, period: Period, stream: int) -> Input:
    extent = period.extents[stream]
    return Input(source, plan.container, tuple(filter(None, (extent.header_range, extent.byte_range))))
