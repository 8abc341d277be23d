"""What ffprobe says of a file: its header, and its packets' timestamps. Nothing here is yet believed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from media.errors import EncodeFailed, Refused
from media.runner import Run, capture, run

# Demuxers that read their own file and nothing else. Playlists, scripts and image sequences are not here.
CONTAINERS = (
    "mov,matroska,mpegts,mpeg,avi,asf,flv,ogg,mxf,dv,nut,rm,wtv,gxf,ivf,dhav,gif,apng,yuv4mpegpipe,"
    "h264,hevc,mpegvideo,m4v,obu,mp3,aac,loas,ac3,eac3,dts,flac,wav,w64,aiff,au,caf,amr,ape,wv,tta,mpc8,dsf"
)
# Generous, as a capture's first keyframe may come late. Reading stops once every stream is known.
ANALYSIS = ("-analyzeduration", "20M", "-probesize", "64M")
PACKET_FIELDS = "stream_index,pts_time,dts_time,duration_time,pos,flags"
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


class Stream(Tagged, frozen=True):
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
    pos: int | None = None
    flags: str = ""
    side_data_list: tuple[SideData, ...] = ()


class Mark(Tagged, frozen=True):
    start_time: float = 0.0
    end_time: float = 0.0


class Format(Tagged, frozen=True):
    format_name: str
    format_long_name: str = ""
    start_time: float = 0.0
    duration: float | None = None
    size: int = 0


class Build(Struct, frozen=True):
    configuration: str = ""


class Probe(Struct, frozen=True):
    format: Format
    streams: tuple[Stream, ...] = ()
    chapters: tuple[Mark, ...] = ()
    packets: tuple[Packet, ...] = ()
    program_version: Build = Build()
    log: str = ""

    @property
    def container(self) -> str:
        return self.format.format_name.split(",")[0]


def ratio(text: str) -> float:
    """The value of "30000/1001" or "4:3", and 0 for one that is missing or senseless."""
    found = re.fullmatch(r"(\d+)[/:]([1-9]\d*)", text)
    return int(found[1]) / int(found[2]) if found else 0.0


def probe(source: Path, packets: int) -> Probe:
    """The header and the first packets, in one launch."""
    if not source.is_file():
        raise EncodeFailed("The uploaded file is missing.")
    if not source.stat().st_size:
        raise Refused("The file is empty.")
    entries = f"packet={PACKET_FIELDS}:packet_side_data=side_data_type"
    head = ("-show_entries", entries, "-read_intervals", f"%+#{packets}")
    output, child = capture([*_ffprobe("file"), *_HEADER, *head, f"file:{source}"])
    if child.status:
        _check_ran(child)
        with source.open("rb") as file:
            raise Refused(_why_unreadable(file.read(64), child.log), child.log)
    return _parse(output, child)


def probe_header(source: str, timeout: float) -> Probe | None:
    """The header alone, of a path or an http(s) URL."""
    remote = source.startswith(("http://", "https://"))
    protocols, address = ("http,https,tcp,tls", source) if remote else ("file", f"file:{source}")
    output, child = capture([*_ffprobe(protocols), *_HEADER, address], timeout)
    return _parse(output, child) if child.status == 0 else None


def read_packets(source: Path, take: Callable[[Packet], object], start: float | None = None) -> str:
    """Pass on each packet, from the keyframe before `start` to the file's end. Returns ffprobe's log."""

    def read(pipe: IO[bytes]) -> None:
        for line in pipe:
            fields = dict(re.findall(r"(\w+)=(?!N/A)([^|\n]+)", line.decode(errors="replace")))
            if "stream_index" in fields:
                take(msgspec.convert(fields, Packet, strict=False))

    interval = () if start is None else ("-read_intervals", f"{start:.3f}%")
    entries = ("-of", "compact", "-show_entries", f"packet={PACKET_FIELDS}")
    child = run([*_ffprobe("file"), *entries, *interval, f"file:{source}"], stdout=read)
    _check_ran(child)
    return child.log


_HEADER = ("-of", "json=c=1", "-show_format", "-show_streams", "-show_chapters", "-show_program_version")


def _ffprobe(protocols: str) -> tuple[str, ...]:
    limits = ("-protocol_whitelist", protocols, "-format_whitelist", CONTAINERS)
    return ("ffprobe", "-hide_banner", "-v", "warning", *limits, *ANALYSIS)


def _check_ran(child: Run) -> None:
    """Being killed says nothing about the file."""
    if child.status is None or child.status < 0:
        raise EncodeFailed("ffprobe was stopped while it read the file.", child.log)


def _parse(output: bytes, child: Run) -> Probe:
    try:
        found = msgspec.json.decode(output.decode(errors="replace"), type=Probe, strict=False)
    except msgspec.DecodeError as error:
        raise Refused(NOT_A_VIDEO, f"{child.log}\n{error}") from error
    return msgspec.structs.replace(found, log=child.log)


def _why_unreadable(start: bytes, log: str) -> str:
    barred = re.search(r"\[(\w+) @ \w+\] Format not on whitelist", log)
    demuxer = barred[1] if barred else ""
    if demuxer in ("hls", "dash", "concat", "imf") or b"#EXTM3U" in start:
        return "This file is a playlist that points to other files. Upload the video itself."
    if demuxer.endswith("_pipe") or start[4:12] in (b"ftypheic", b"ftypmif1", b"ftypavif"):
        return STILL_PICTURE
    if start[4:8] in (b"ftyp", b"mdat", b"wide", b"moov"):
        return (
            "This recording is unfinished: its index is missing or incomplete. "
            "The recorder stopped before it had saved the file, or the file was only partly copied."
        )
    return NOT_A_VIDEO
