"""Pictures that change their size or shape, or that the container crops."""

import io
import struct

import numpy as np
import pytest

from media.planning import geometry
from media.source import scanning
from media.source.formats.crop import read_crop
from media.source.probe import ProbedStream

X264 = "-c:v libx264 -preset ultrafast"


def white(seconds, size, rate=25):
    return f"-f lavfi -i color=white:s={size}:r={rate}:d={seconds}"


def shapes_shown(stream):
    """The aspect of the white part of each frame."""
    lit = stream.pixels()[..., 1] > 128
    return lit.any(axis=1).sum(axis=1) / lit.any(axis=2).sum(axis=1)


@pytest.mark.parametrize(
    ("container", "encoding"),
    [
        ("mpegts", "-c:v mpeg2video"),
        ("mpegts", f"{X264} -mpegts_m2ts_mode 1"),
        ("mpegts", "-c:v libx265 -preset ultrafast -x265-params log-level=none:bframes=0"),
        ("vob", "-c:v mpeg2video"),
        ("dv", "-pix_fmt yuv420p"),
    ],
)
def test_each_part_keeps_its_own_aspect_in_the_shape_of_the_most(join, publish, container, encoding):
    size = "720x576" if container == "dv" else "180x144"
    parts = [(0, 1, "4:3"), (1, 2.4, "16:9"), (3.4, 0.6, "4:3")]
    source = join(
        container,
        *(
            f"{white(length, size)} {encoding} -aspect {aspect} -output_ts_offset {at + 1}"
            for at, length, aspect in parts
        ),
    )
    stream = publish(source)
    stream.forget(1)
    assert (stream.finish(source).plan.width, stream.plan.height) == (256, 144)
    expected = np.repeat([4 / 3, 16 / 9, 4 / 3], [25, 60, 15])
    shown = shapes_shown(stream)
    # MPEG-2 loses the last frame of a part.
    assert np.count_nonzero(abs(shown - expected) > 0.04) <= (2 if "mpeg2" in encoding else 0)


@pytest.mark.parametrize(
    ("bare", "codec", "container"), [("dv", "dvvideo", "avi"), ("mpeg2video", "mpeg2video", "matroska")]
)
def test_a_tape_keeps_its_aspects_in_a_container_that_states_one(
    make, join, publish, monkeypatch, bare, codec, container
):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)
    parts = [(0.4, "4:3"), (0.8, "16:9")]
    tape = join(
        bare, *(f"{white(length, '720x576')} -c:v {codec} -aspect {aspect}" for length, aspect in parts)
    )
    shown = shapes_shown(publish(make(f"-fflags +genpts -i {tape} -c copy", container)))
    assert shown[[0, 8, 10, -1]] == pytest.approx([4 / 3, 4 / 3, 16 / 9, 16 / 9], abs=0.04)


@pytest.mark.parametrize(
    ("container", "encoding", "short_period"),
    [("webm", "-c:v libvpx -deadline realtime", 120), ("webm", "-c:v libvpx-vp9 -deadline realtime", 0)],
)
def test_a_call_gets_the_ladder_of_the_size_that_most_of_it_has(
    make, publish, tmp_path, monkeypatch, container, encoding, short_period
):
    monkeypatch.setattr(geometry, "SHORT_PERIOD", short_period)  # as for a long one, in which it seeks
    stripes = "geq=lum='16+219*mod(floor(X/2),2)':cb=128:cr=128"
    parts = [(1, "64x36"), (7, "256x144"), (1, "512x288")]
    files = [
        make(f'{white(length, size, 10)} -vf "{stripes}" {encoding} -g 10', container)
        for length, size in parts
    ]
    (tmp_path / "list").write_text("".join(f"file {file.name}\n" for file in files))
    stream = publish(make(f"-f concat -i {tmp_path}/list -c copy", container), rungs=(288, 144, 72))
    assert [(rung.width, rung.height) for rung in stream.plan.rungs] == [(256, 144), (128, 72)]
    frames = stream.pixels()
    assert len(frames) == 90
    assert (frames[40, 70, :8, 1] > 128).tolist() == [False, False, True, True] * 2  # as sharp as it came


def test_joined_files_get_the_ladder_of_the_longest(join, publish):
    stream = publish(join("flv", f"{white(1, '64x48')} {X264}", f"{white(3, '256x144')} {X264}"))
    assert stream.pixels().shape == (100, 144, 256, 3)
    assert shapes_shown(stream)[[24, 25]] == pytest.approx([4 / 3, 16 / 9], abs=0.04)


FRAMED = f"{white(1, '96x40')} -vf pad=128:72:8:20:magenta {X264} -pix_fmt yuv420p"


def with_clean_aperture(path):
    """In place of boxes that do not matter. Its centre lies 8 to the left of the picture's, and 4 below."""
    data = path.read_bytes()
    clap = struct.pack(">I4s8i", 40, b"clap", 192, 2, 40, 1, -8, 1, 4, 1)
    at = data.index(b"colr") - 4
    room = data.index(b"stts") - 4 - at
    path.write_bytes(
        data[:at] + clap + struct.pack(">I4s", room - 40, b"free").ljust(room - 40, b"\0") + data[at + room :]
    )
    return path


def with_pixel_crop(path, display):
    """In place of the colour element and what follows it in the video's, with a void to fill the rest."""
    data = path.read_bytes()
    crop = bytes.fromhex("54cc8108 54dd8118 54bb8114 54aa810c") + display
    start = data.index(b"\xb0\x81\x80\xba\x81\x48")  # its width and height
    at, end = start + 6, start + data[start - 1] % 128
    path.write_bytes(
        data[:at]
        + crop
        + (b"\xec" + bytes([128 + end - at - len(crop) - 2])).ljust(end - at - len(crop), b"\0")
        + data[end:]
    )
    return path


TAGGED = (
    "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv -chroma_sample_location left"
)
TAGGED += " -bsf:v h264_metadata=colour_primaries=1:transfer_characteristics=1:matrix_coefficients=1"


@pytest.mark.parametrize(
    ("container", "display", "size"),
    [
        ("mp4", b"", (96, 40)),
        ("matroska", b"", (96, 40)),
        ("matroska", bytes.fromhex("54b08118 54ba8105"), (192, 40)),
    ],
)
def test_the_containers_crop_is_applied(make, publish, container, display, size):
    source = make(
        f"-i {make(f'{FRAMED} {TAGGED}', 'h264')} -c copy -write_crc32 0 -movflags write_colr", container
    )
    source = with_clean_aperture(source) if container == "mp4" else with_pixel_crop(source, display)
    frames = publish(source).pixels()
    assert frames.shape == (25, size[1], size[0], 3)
    assert frames.min() > 200  # no magenta, and no bars


@pytest.mark.parametrize("container", ["mp4", "matroska"])
def test_a_damaged_header_never_gives_a_crop_outside_the_picture(make, container):
    source = make(
        f"-i {make(f'{FRAMED} {TAGGED}', 'h264')} -c copy -write_crc32 0 -movflags write_colr", container
    )
    data = (with_clean_aperture(source) if container == "mp4" else with_pixel_crop(source, b"")).read_bytes()
    stream, demuxer = ProbedStream(index=0, width=128, height=72), container.replace("mp4", "mov")
    crop = read_crop(io.BytesIO(data), demuxer, stream, 0)
    assert (crop.width, crop.height, crop.left, crop.top) == (96, 40, 8, 20)
    for place in range(len(data)):
        for value in (0, 1, 255):
            if crop := read_crop(
                io.BytesIO(data[:place] + bytes([value]) + data[place + 1 :]), demuxer, stream, 0
            ):
                assert 0 <= crop.left < crop.left + crop.width <= 128
                assert 0 <= crop.top < crop.top + crop.height <= 72
