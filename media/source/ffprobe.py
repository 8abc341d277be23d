"""Asking ffprobe about a file."""

import re
from collections.abc import Callable, Sequence
from typing import IO, TypeVar

import msgspec
from msgspec.structs import replace

from media.errors import EncodeFailed, ReadFailed, UnusableMedia
from media.ffmpeg.inputs import ANALYSIS, Input
from media.ffmpeg.read_check import READ_FAILED, suspect_reads
from media.ffmpeg.runner import Process, capture, run
from media.source.probe import NOT_A_VIDEO, STILL_PICTURE, Frame, Packet, Probe, ProbedStream

# Demuxers that read their own file and nothing else. Playlists, scripts and image sequences are not here.
CONTAINERS = (
    "mov,matroska,mpegts,mpeg,avi,asf,flv,ogg,mxf,dv,nut,rm,wtv,gxf,ivf,dhav,gif,apng,yuv4mpegpipe,"
    "h264,hevc,mpegvideo,m4v,obu,mp3,aac,loas,ac3,eac3,dts,flac,wav,w64,aiff,au,caf,amr,ape,wv,tta,mpc8,dsf"
)
PACKET_FIELDS = "stream_index,pts_time,dts_time,duration_time,size,pos,flags"

Answer = TypeVar("Answer")


def probe(source: Input, packets: int) -> Probe:
    """The header and the first packets, in one launch."""
    if not source.path.stat().st_size:
        raise UnusableMedia("The file is empty.")
    entries = f"packet={PACKET_FIELDS}:packet_side_data=side_data_type"
    head = ("-show_entries", entries, "-read_intervals", f"%+#{packets}")
    output, child = _run_json(source, [*ANALYSIS, *_HEADER, *head])
    if child.status:
        with source.path.open("rb") as file:
            raise UnusableMedia(_why_unreadable(file.read(64), child.log.text()), child.log.text())
    header = _parse(output, child)
    return replace(header, packets=tuple(_placed(packet, source.offset) for packet in header.packets))


def probe_header(source: str, timeout: float) -> Probe | None:
    """The header alone, of a path or an http(s) URL."""
    remote = source.startswith(("http://", "https://"))
    protocols, address = ("http,https,tcp,tls", source) if remote else ("file", f"file:{source}")
    command = [*_FFPROBE, "-of", "json=c=1", *ANALYSIS, *_HEADER, "-protocol_whitelist", protocols, address]
    output, child = capture(command, timeout)
    return _parse(output, child) if child.status == 0 else None


def probe_streams(source: Input, size: int) -> tuple[ProbedStream, ...]:
    """From an analysis of so many bytes however long they last. It keeps none in memory."""
    analysis = ("-fflags", "nobuffer", "-analyzeduration", "100G", "-probesize", str(size))
    return confirmed(source, lambda: _parse(*_run_json(source, [*analysis, *_HEADER])).streams)


def probe_keyframes(source: Input, stream: str, intervals: str) -> tuple[Frame, ...]:
    """Decode a stream's keyframes in some intervals, which are in ffprobe's syntax."""
    entries = ("-show_entries", f"frame={','.join(Frame.__struct_fields__)}", "-read_intervals", intervals)
    options = [*ANALYSIS, "-skip_frame", "nokey", "-select_streams", stream, *entries]
    return confirmed(source, lambda: _parse(*_run_json(source, options)).frames)


def read_packets(
    source: Input,
    on_packet: Callable[[Packet], object],
    start: float | None = None,
    stream: str | None = None,
) -> Process:
    """Pass on each packet, from the keyframe before `start` to the end. A failed read ends them silently."""
    offset = source.offset

    def read(pipe: IO[bytes]) -> None:
        for line in pipe:
            fields = dict(re.findall(r"(\w+)=(?!N/A)([^|\n]+)", line.decode(errors="replace")))
            if "stream_index" in fields:
                on_packet(_placed(msgspec.convert(fields, Packet, strict=False), offset))

    options = ["-of", "compact", "-show_entries", f"packet={PACKET_FIELDS}"]
    options += [] if start is None else ["-read_intervals", f"{start:.3f}%"]
    options += [] if stream is None else ["-select_streams", stream]
    return _unless_killed(run([*_FFPROBE, *ANALYSIS, *options, *source.arguments()], stdout=read))


def confirmed(source: Input, ask: Callable[[], Answer]) -> Answer:
    """ffprobe's answer, if it gives the same before and after all of the input has been read."""
    answer = ask()
    require_readable(source)
    if ask() != answer:
        raise ReadFailed(READ_FAILED)
    return answer


def require_readable(source: Input) -> None:
    """Raise `ReadFailed` unless ffprobe gets every byte."""
    sizes: list[int] = []
    runs = [read_packets(each, lambda packet: sizes.append(packet.size)) for each in source.as_bytes()]
    if sum(sizes) != source.size:
        raise ReadFailed(READ_FAILED, runs[-1].log.text())


_FFPROBE = ("ffprobe", "-hide_banner", "-v", "warning", "-format_whitelist", f"{CONTAINERS},data")
_HEADER = ("-show_format", "-show_streams", "-show_chapters", "-show_program_version")


def _placed(packet: Packet, offset: int) -> Packet:
    return replace(packet, pos=packet.pos + offset) if offset and packet.pos is not None else packet


def _run_json(source: Input, options: Sequence[str]) -> tuple[bytes, Process]:
    """A failed read can pass for a bad file, so a failure counts only after every byte has been read."""
    command = [*_FFPROBE, "-of", "json=c=1", *options, *source.arguments()]
    output, child = capture(command)
    if _unless_killed(child).status:
        require_readable(source)
        output, child = capture(command)
    return output, _unless_killed(child)


def _unless_killed(child: Process) -> Process:
    """Being killed says nothing about the file."""
    if child.status is None or child.status < 0:
        raise EncodeFailed("ffprobe was stopped while it read the file.", child.log.text())
    return child


def _parse(output: bytes, child: Process) -> Probe:
    try:
        found = msgspec.json.decode(output.decode(errors="replace"), type=Probe, strict=False)
    except msgspec.DecodeError as error:
        raise UnusableMedia(NOT_A_VIDEO, f"{child.log.text()}\n{error}") from error
    return replace(found, log=child.log.text(), is_suspect=bool(suspect_reads(child, found.container)))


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
