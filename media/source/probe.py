"""What ffprobe says of a file: its header, and its packets' timestamps. Nothing here is yet believed."""

import re

from msgspec import Struct

NOT_A_VIDEO = "This file is not a video or sound recording in any format that can be read."
STILL_PICTURE = "This file is a still picture, not a video."


class SideData(Struct, frozen=True):
    side_data_type: str = ""
    displaymatrix: str = ""
    dv_profile: int = 0
    dv_bl_signal_compatibility_id: int = 0
    crop_top: int = 0
    crop_bottom: int = 0
    crop_left: int = 0
    crop_right: int = 0


class Tagged(Struct, frozen=True, kw_only=True):
    tags: dict[str, str] = {}

    def tag(self, name: str) -> str:
        """A tag, whatever the case of its name, as one short line of printable text."""
        value = next((value for key, value in self.tags.items() if key.lower() == name), "")
        return " ".join("".join(char if char.isprintable() else " " for char in value[:200]).split())


class ProbedStream(Tagged, frozen=True):
    index: int
    id: str = ""
    codec_type: str = ""
    codec_name: str = ""
    codec_tag_string: str = ""
    profile: str = ""
    width: int = 0
    height: int = 0
    pix_fmt: str = ""
    sample_aspect_ratio: str = ""
    color_range: str = ""
    color_space: str = ""
    color_transfer: str = ""
    color_primaries: str = ""
    field_order: str = ""
    has_b_frames: int = 0
    nal_length_size: int = 0
    sample_fmt: str = ""
    sample_rate: int = 0
    channels: int = 0
    channel_layout: str = ""
    avg_frame_rate: str = ""
    time_base: str = ""
    start_time: float | None = None
    duration: float | None = None
    nb_frames: int = 0
    bit_rate: int = 0
    disposition: dict[str, int] = {}
    side_data_list: tuple[SideData, ...] = ()

    def side_data(self, kind: str) -> SideData | None:
        return next((data for data in self.side_data_list if data.side_data_type.startswith(kind)), None)

    def flagged(self, *dispositions: str) -> bool:
        return any(self.disposition.get(name) for name in dispositions)


class Packet(Struct, frozen=True, gc=False):
    stream_index: int
    pts_time: float | None = None
    dts_time: float | None = None
    duration_time: float = 0.0
    size: int = 0
    pos: int | None = None
    flags: str = ""
    side_data_list: tuple[SideData, ...] = ()


class Frame(Struct, frozen=True):
    width: int
    height: int
    sample_aspect_ratio: str = ""
    best_effort_timestamp_time: float | None = None


class ProbedChapter(Tagged, frozen=True):
    start_time: float = 0.0


class Format(Tagged, frozen=True):
    format_name: str
    format_long_name: str = ""
    duration: float | None = None
    size: int = 0


class ProgramVersion(Struct, frozen=True):
    configuration: str = ""


class Probe(Struct, frozen=True):
    format: Format = Format(format_name="")
    streams: tuple[ProbedStream, ...] = ()
    chapters: tuple[ProbedChapter, ...] = ()
    packets: tuple[Packet, ...] = ()
    program_version: ProgramVersion = ProgramVersion()
    frames: tuple[Frame, ...] = ()
    log: str = ""
    is_suspect: bool = False  # a read may have failed

    @property
    def container(self) -> str:
        return self.format.format_name.split(",")[0]


def ratio(text: str) -> float:
    """The value of "30000/1001" or "4:3", and 0 for one that is missing or senseless."""
    found = re.fullmatch(r"(\d+)[/:]([1-9]\d*)", text)
    return int(found[1]) / int(found[2]) if found else 0.0
