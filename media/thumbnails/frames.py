"""Decoding pictures from the stored stream, where they are already upright, tone-mapped and small."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from PIL import Image

from media.errors import EncodeFailed, writing
from media.ffmpeg.runner import FFMPEG, run
from media.package import fmp4
from media.package.segments import INIT, segment_file
from media.plan import Plan, Rung

Fetch = Callable[[str], Path]
Size = tuple[int, int]


def first_frames(
    plan: Plan, rung: Rung, segments: Sequence[int], size: Size, fetch: Fetch, scratch: Path
) -> list[Image.Image]:
    """The first frame of each of these segments. They are keyframes, so nothing else is decoded."""
    samples = [fmp4.first_frame(_read(rung, segment_file(number), fetch)) for number in segments]
    pieces = [_read(rung, INIT, fetch), *fmp4.media_segment(0, 0, samples)]
    return _decode(plan, pieces, "null", len(segments), size, scratch)


def spaced_frames(
    plan: Plan, rung: Rung, every: int, size: Size, fetch: Fetch, scratch: Path
) -> list[Image.Image]:
    """One in `every` of a rung's frames, by decoding all of it."""
    names = [INIT, *map(segment_file, range(plan.segment_count))]
    count = -(-plan.first_packet(rung, plan.segment_count) // every)
    pieces = [_read(rung, name, fetch) for name in names]
    return _decode(plan, pieces, f"framestep={every}", count, size, scratch)


def frame_at(plan: Plan, rung: Rung, frame: int, fetch: Fetch, scratch: Path) -> Image.Image:
    """One frame of the timeline, at the rung's size."""
    segment = plan.segment_at(frame)
    place = max(0, frame // rung.step - plan.first_packet(rung, segment))
    pieces = [_read(rung, name, fetch) for name in (INIT, segment_file(segment))]
    choice = f"trim=start_frame={place}:end_frame={place + 1}"
    return _decode(plan, pieces, choice, 1, (rung.width, rung.height), scratch)[0]


def _read(rung: Rung, name: str, fetch: Fetch) -> bytes:
    return fetch(f"{rung.name}/{name}").read_bytes()


def _decode(
    plan: Plan, pieces: Iterable[bytes | memoryview], choice: str, count: int, size: Size, scratch: Path
) -> list[Image.Image]:
    frames = []

    def read(pipe: IO[bytes]) -> None:
        length = 3 * size[0] * size[1]
        while len(pixels := pipe.read(length)) == length:
            frames.append(Image.frombytes("RGB", size, pixels))

    matrix = plan.video.colour.output_matrix
    scale = f"scale={size[0]}:{size[1]}:in_color_matrix={matrix}:flags=bicubic+full_chroma_int,format=rgb24"
    with writing("to the working folder"):
        scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=scratch) as clip:
            clip.writelines(pieces)
            clip.flush()
            inputs = ("-probesize", "32", "-f", "mov", "-i", f"file:{clip.name}")
            outputs = ("-vf", f"{choice},{scale}", "-fps_mode", "passthrough", "-f", "rawvideo")
            child = run([*FFMPEG, *inputs, *outputs, read])
    if child.status or len(frames) != count:
        raise EncodeFailed("The encoded video's frames could not be read back.", child.log.text())
    return frames
