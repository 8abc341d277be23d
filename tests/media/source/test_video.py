"""Each kind of picture, judged by the decoded pixels."""

import re
import struct

import numpy as np
import pytest

from media.errors import UnusableMedia
from media.planning import make_plan
from media.thumbnails.storyboard import thumbnails

RED, GREEN, BLUE, SAND = (200, 40, 40), (40, 180, 60), (40, 60, 200), (220, 190, 140)
QUARTERS = np.array([[RED, GREEN], [BLUE, SAND]], np.uint8)
X264 = "-c:v libx264 -preset ultrafast -crf 10"


@pytest.fixture
def chart(tmp_path):
    """An RGB input of 128×72 that is divided into the cells of an array."""

    def chart(cells=QUARTERS):
        path = tmp_path / "chart.rgb"
        image = cells.repeat(72 // cells.shape[0], 0).repeat(128 // cells.shape[1], 1)
        path.write_bytes(image.tobytes() * 4)
        layout = "rgb48le" if cells.dtype == np.uint16 else "rgba" if cells.shape[2] == 4 else "rgb24"
        return f"-f rawvideo -pix_fmt {layout} -s 128x72 -r 25 -i {path}"

    return chart


def cells(frame, rows=2, columns=2):
    height, width, _ = frame.shape
    ys, xs = (np.arange(rows) + 0.5) * height / rows, (np.arange(columns) + 0.5) * width / columns
    return frame[np.ix_(ys.astype(int), xs.astype(int))].astype(int)


def assert_shows(frame, expected, within=8):
    np.testing.assert_allclose(cells(frame, *expected.shape[:2]), expected.astype(int), atol=within)


def set_display_matrix(path, a, b, c, d):
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ((0, 1, -1, 0), np.rot90(QUARTERS, -1)),
        ((0, -1, 1, 0), np.rot90(QUARTERS)),
        ((-1, 0, 0, -1), np.rot90(QUARTERS, 2)),
        ((-1, 0, 0, 1), QUARTERS[:, ::-1]),
        ((1, 0, 0, -1), QUARTERS[::-1]),
        ((0, 1, 1, 0), QUARTERS.transpose(1, 0, 2)),
        ((0, -1, -1, 0), np.rot90(QUARTERS, 2).transpose(1, 0, 2)),
    ],
)
def test_rotation_and_mirroring_are_baked_in(make, chart, publish, matrix, expected):
    source = make(f"{chart()} {X264} -pix_fmt yuv420p")
    set_display_matrix(source, *matrix)
    stream = publish(source, rungs=(72, 36))
    assert [rung.name for rung in stream.plan.rungs] == ["72p", "36p"]
    assert (stream.plan.width, stream.plan.height) == ((72, 128) if matrix[1] else (128, 72))
    assert_shows(stream.pixels(-1)[0], expected)


def yuv(matrix, tag, pixels, levels="tv"):
    convert = f"scale=out_color_matrix={matrix}:out_range={levels},format={pixels}"
    return f"-vf {convert},setparams=colorspace={tag}:range={levels} -colorspace {tag} -color_range {levels}"


@pytest.mark.parametrize(
    ("encoding", "container"),
    [
        (f"{yuv('bt709', 'bt709', 'yuv420p', 'pc')} {X264}", "mp4"),
        (f"{yuv('bt709', 'bt709', 'yuv420p', 'pc')} -c:v libvpx-vp9 -lossless 1", "webm"),
        (f"{yuv('bt601', 'bt470bg', 'yuv422p')} {X264}", "mp4"),
        (f"{yuv('bt709', 'bt709', 'yuv444p10le')} {X264}", "matroska"),
        (f"{yuv('bt2020', 'bt2020nc', 'yuv420p10le')} {X264}", "mp4"),
        (f"{yuv('bt709', 'bt709', 'yuv422p10le')} -c:v prores_ks", "mov"),
        ("-c:v mjpeg -q:v 2", "avi"),
        ("-c:v libx264rgb -crf 10", "mp4"),
        ("-c:v png", "mov"),
        ("-vf split[a][b];[a]palettegen[p];[b][p]paletteuse", "gif"),
    ],
)
def test_colours_are_kept_and_tagged_truly(make, chart, publish, encoding, container):
    stream = publish(make(f"{chart()} {encoding}", container), rungs=(72, 36))
    header, _ = stream.probe("36p")
    assert re.search(r"h264 \(High\) .* yuv420p\(tv, (bt709|smpte170m)\b", header)
    assert_shows(stream.pixels(-1)[0], QUARTERS)
    _, frames = thumbnails(stream.plan, stream.fetch, stream.folder)
    assert_shows(np.asarray(frames[0]), QUARTERS)


@pytest.mark.parametrize(
    ("encoding", "container"), [("-c:v qtrle", "mov"), ("-c:v libvpx-vp9 -crf 4 -pix_fmt yuva420p", "webm")]
)
def test_what_is_transparent_becomes_black(make, chart, publish, encoding, container):
    opacity = np.array([[[255], [0]], [[128], [255]]], np.uint8)
    stream = publish(make(f"{chart(np.concatenate([QUARTERS, opacity], 2))} {encoding}", container))
    assert_shows(stream.pixels()[0], QUARTERS * (opacity / 255))


def pq(nits):
    y = (nits / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375


def hlg(nits):
    display = nits / 1000
    scene = display * np.maximum(display @ [0.2627, 0.678, 0.0593], 1e-9)[..., None] ** (-0.2 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


@pytest.mark.parametrize(("transfer", "encode"), [("smpte2084", pq), ("arib-std-b67", hlg)])
def test_hdr_keeps_ordinary_colours_and_rolls_off_highlights(make, chart, publish, transfer, encode):
    ordinary = np.array([(150, 60, 50), (70, 140, 80), (60, 80, 160), (110, 110, 110)])
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = np.array([203 * (ordinary / 255) ** 2.4 @ to_bt2020.T, np.outer([0, 203, 400, 1000], [1, 1, 1])])
    tags = f"setparams=color_primaries=bt2020:color_trc={transfer}:colorspace=bt2020nc"
    video = chart((encode(nits).clip(0, 1) * 65535).astype(np.uint16))
    stream = publish(make(f"{video} -vf scale=out_color_matrix=bt2020,format=yuv420p10le,{tags} {X264}"))

    colours, greys = cells(stream.pixels()[0], 2, 4)
    np.testing.assert_allclose(colours, ordinary, atol=10)
    black, white, brighter, peak = greys[:, 1]
    assert black < 6
    assert 205 < white < brighter - 8 < peak - 16
    assert re.search(r"\(tv, bt709[,)]", stream.probe("72p")[0])  # It names all three unless they agree.


@pytest.mark.parametrize(
    ("shape", "size"),
    [("setsar=2", (256, 72)), ("setsar=1/2", (64, 72)), ("scale=161:121,setsar=1", (160, 120))],
)
def test_pixels_are_square_and_sizes_even(make, chart, publish, shape, size):
    stream = publish(make(f"{chart()} -vf {shape} -pix_fmt yuv444p {X264}"))
    header, _ = stream.probe(stream.plan.rungs[0].name)
    assert " {}x{} [SAR 1:1 ".format(*size) in header
    assert_shows(stream.pixels()[0], QUARTERS)


@pytest.mark.parametrize(
    ("order", "encoding", "container"),
    [
        ("tff", "-flags +ildct+ilme -c:v mpeg2video -q:v 2", "mpegts"),
        ("bff", f"-flags +ildct+ilme {X264}", "mp4"),
        ("tff", "-c:v ffv1 -field_order tb", "matroska"),
    ],
)
def test_interlaced_video_loses_its_combs(make, publish, order, encoding, container):
    bar = "color=s=128x72:r=50:d=0.4,geq=lum='if(between(X-4*N,8,24),235,16)':cb=128:cr=128"
    stream = publish(make(f'-f lavfi -i "{bar}" -vf interlace={order}:lowpass=0 {encoding}', container))
    frames = stream.pixels()[1:-1, 8:-8, :, 1].astype(int)
    assert np.abs(np.diff(frames, axis=1)).max() < 70
    edges = (frames[:, 20] > 128).argmax(axis=1)
    assert edges.tolist() == list(range(16, 16 + 8 * len(edges), 8))  # first fields, in order


@pytest.mark.parametrize("container", ["mpegts", "mp4", "matroska"])
def test_a_change_of_size_is_fitted_not_stretched(make, publish, tmp_path, container):
    parts = [
        make(f"-f lavfi -i color=white:s={size}:d=1 {X264} -crf 30 -output_ts_offset {start}", "mpegts")
        for start, size in enumerate(["128x72", "96x96"])
    ]
    joined = tmp_path / "joined"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    frames = publish(make(f"-i {joined} -c copy", container)).pixels()
    assert len(frames) == 50
    assert frames[24].min() > 230
    assert np.flatnonzero(frames[25, 36, :, 0] > 128).tolist() == pytest.approx(range(28, 100), abs=2)


def test_dolby_vision_without_a_usable_base_layer_is_refused(make, chart):
    source = make(f"{chart()} {X264} -pix_fmt yuv420p")
    record = b"dvcC" + bytes([1, 0, 5 << 1, 0b1101, 0])  # profile 5, in place of a box that does not matter
    data = source.read_bytes()
    at = data.index(b"btrt")
    source.write_bytes(data[:at] + record + data[at + len(record) :])
    with pytest.raises(UnusableMedia, match="Dolby Vision"):
        make_plan(source, (144,))
