"""The tables, as FFmpeg applies them, against the colours that they stand for."""

import subprocess

import numpy as np
import pytest

from media.ffmpeg.colour import to_bt709
from media.ffmpeg.tonemap import LUT, cube, tone_filters
from media.plan import Colour
from tests.support.streams import numbered

HLG = "setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc,format=yuv420p10le"
LOSSLESS = "-c:v libx264 -preset ultrafast -qp 0"
COLOURS = [
    Colour("bt2020", transfer="pq", gamut="bt2020"),
    Colour("bt2020", transfer="hlg", gamut="bt2020"),
    Colour("bt709", gamut="p3"),
]
CELL = 8


def ycbcr(rgb, matrix):
    of_red, of_blue = {"bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}[matrix]
    luma = rgb @ [of_red, 1 - of_red - of_blue, of_blue]
    cb, cr = (rgb[..., 2] - luma) / (1 - of_blue), (rgb[..., 0] - luma) / (1 - of_red)
    return np.array([16 + 219 * luma, 128 + 112 * cb, 128 + 112 * cr])


def expected(colour, rgb):
    return ycbcr(np.apply_along_axis(lambda signal: to_bt709(colour, tuple(signal)), -1, rgb), "bt709")


def mapped(colour, rgb, folder):
    """Luma and both chroma planes. The picture must have one colour in each block of 2×2."""
    height, width, _ = rgb.shape
    luma, cb, cr = (4 * ycbcr(rgb, colour.matrix)).round().astype("<u2")
    (folder / LUT).write_text(cube(colour))
    inputs = f"-f rawvideo -pix_fmt yuv420p10le -s {width}x{height} -i -".split()
    graph = f"setsar=1,setparams=range=tv,{tone_filters(colour, width, height)}"
    raw = subprocess.run(
        ["ffmpeg", "-v", "error", *inputs, "-filter_complex", graph, "-frames", "1", "-f", "rawvideo", "-"],
        input=luma.tobytes() + cb[::2, ::2].tobytes() + cr[::2, ::2].tobytes(),
        cwd=folder,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    out = np.frombuffer(raw, np.uint8).astype(int)
    return out[: width * height].reshape(height, width), *out[width * height :].reshape(2, height // 2, -1)


@pytest.mark.parametrize("colour", COLOURS)
def test_the_wildest_colours_come_out_as_they_should(colour, tmp_path):
    cells = np.random.default_rng(1).integers(0, 33, (32, 32, 3)) / 32
    luma, cb, cr = mapped(colour, cells.repeat(CELL, 0).repeat(CELL, 1), tmp_path)
    middles = [luma[4::CELL, 4::CELL], cb[2::4, 2::4], cr[2::4, 2::4]]
    errors = np.abs(middles - expected(colour, cells))
    assert errors.mean() < 0.6
    assert errors.max() < 5


@pytest.mark.parametrize("colour", COLOURS)
def test_greys_stay_grey_and_keep_the_detail_of_single_pixels(colour, tmp_path):
    greys = np.random.default_rng(2).random((64, 64, 1)).repeat(3, 2)
    luma, cb, cr = mapped(colour, greys, tmp_path)
    assert np.abs(luma - expected(colour, greys)[0]).max() < 2
    assert {*cb.flat, *cr.flat} == {128}


@pytest.mark.parametrize("last", ["", "-gte(N,49)*0.008/TB"])
def test_no_frame_is_lost_where_the_planes_are_joined(make, publish, last):
    timing = f"settb=AVTB,setpts='PTS{last}'"
    options = "-fps_mode passthrough -enc_time_base 1:1000"
    stream = publish(make(f'{numbered(2)} -vf "{timing},{HLG}" {options} {LOSSLESS}'), rungs=(72, 36))
    assert stream.plan.video.colour.needs_mapping
    assert stream.numbers(0) == stream.numbers(1) == list(range(50))


@pytest.mark.parametrize("size", ["2x2", "6x10", "33x17"])
def test_a_picture_of_any_size_is_mapped(make, publish, size):
    white = f"-f lavfi -i color=white:s=64x64:d=0.2 -s {size} -vf {HLG} -pix_fmt yuv444p10le"
    assert publish(make(f"{white} {LOSSLESS}")).pixels().min() > 250
