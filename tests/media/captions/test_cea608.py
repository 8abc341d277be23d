"""Closed captions inside the picture stream."""

import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.captions import cea608
from media.captions.embedded import extract_captions
from media.errors import EncodeFailed
from media.planning import make_plan
from tests.support.streams import numbered

NOTHING = b"\x80\x80"
GOP = 15


def with_parity(data):
    return bytes(byte | (0x80 * (byte.bit_count() % 2 == 0)) for byte in data)


def pop_on(text, shown, hidden=None, channel=0):
    """Byte pairs by frame: loaded just in time, shown, and perhaps erased. Control codes are sent twice."""
    control = 0x14 + 8 * channel
    load, row, show, erase = (with_parity(bytes([control, code])) for code in (0x20, 0x70, 0x2F, 0x2C))
    letters = with_parity(text.encode() + b"\0" * (len(text) % 2))
    pairs = [load, load, row, row, *(letters[at : at + 2] for at in range(0, len(letters), 2))]
    frames = dict(enumerate([*pairs, show, show], shown - len(pairs)))
    return frames | ({hidden: erase, hidden + 1: erase} if hidden else {})


def atsc(first, second, frame):
    fields = b"\xfc" + first.get(frame, NOTHING) + b"\xfd" + second.get(frame, NOTHING)
    return b"\0\0\1\xb2GA94\3\x43\xff" + fields + b"\xfa\0\0\xff"


def dvd(first, second, frame):
    frames = range(frame, frame + GOP)
    pairs = b"".join(b"\xff" + first.get(n, NOTHING) + b"\xfe" + second.get(n, NOTHING) for n in frames)
    return b"" if frame % GOP else b"\0\0\1\xb2CC\1\xf8" + bytes([0x80 + 2 * GOP]) + pairs


@pytest.fixture
def captioned(make):
    """Five seconds of MPEG-2, with user data before each picture's first slice."""

    def captioned(first, second=None, form=atsc):
        bare = make(f"{numbered(5, '30000/1001')} -c:v mpeg2video -g {GOP} -sc_threshold 1e9", "mpeg2video")
        head, *pictures = bare.read_bytes().split(b"\0\0\1\1")
        slices = (form(first, second or {}, n) + b"\0\0\1\1" + rest for n, rest in enumerate(pictures))
        bare.write_bytes(head + b"".join(slices))
        return f"-fflags +genpts -i {bare}"

    return captioned


def tracks(source, scratch):
    captions, warnings = extract_captions(make_plan(source, (144,)), source, scratch)
    assert warnings == []
    cue = re.compile(r"00:(\S+) --> 00:(\S+)\n(.+)")
    return {
        (each.language, each.label): [
            (pytest.approx(float(start), abs=0.07), pytest.approx(float(end), abs=0.07), text)
            for start, end, text in cue.findall(each.vtt)
        ]
        for each in captions
    }


@pytest.mark.parametrize(
    ("form", "encoding", "container"),
    [
        (atsc, "-c copy -output_ts_offset 95441", "mpegts"),  # its clock wraps
        (dvd, "-c copy", "vob"),
        (atsc, "-c:v libx264 -preset veryfast -a53cc 1 -x264-params b-adapt=0", "mp4"),
    ],
)
def test_they_become_webvtt(make, captioned, tmp_path, form, encoding, container):
    pairs = pop_on("GOOD EVENING", 30, 60) | pop_on("R&D <NEWS>", 90)
    assert tracks(make(f"{captioned(pairs, form=form)} {encoding}", container), tmp_path) == {
        ("und", "Closed captions"): [(1, 2, "GOOD EVENING"), (3, 5, "R&amp;D &lt;NEWS>")]
    }


def test_each_channel_is_a_track_of_its_own(make, captioned, tmp_path):
    first = pop_on("HELLO", 30, 120) | pop_on("SALUT", 60, 90, channel=1)
    programme_name = dict(enumerate([with_parity(b"\1\3"), with_parity(b"TV"), with_parity(b"\x0f\0")], 40))
    source = make(f"{captioned(first, pop_on('HOLA', 30, 60) | programme_name)} -c copy", "mpegts")
    assert tracks(source, tmp_path) == {
        ("und", "Closed captions"): [(1, 4, "HELLO")],
        ("und-x-2", "Closed captions (CC2)"): [(2, 3, "SALUT")],
        ("und-x-3", "Closed captions (CC3)"): [(1, 2, "HOLA")],
    }


def test_they_follow_the_timeline_across_a_jump(join, captioned, tmp_path):
    parts = [f"{captioned(pop_on(text, 30, 60))} -c copy" for text in ("ONE", "TWO")]
    assert tracks(join("mpegts", *parts), tmp_path) == {
        ("und", "Closed captions"): [(1, 2, "ONE"), (6, 7, "TWO")]
    }


def test_frames_out_of_order_never_scramble_the_text(make, captioned, tmp_path):
    whole = make(f"{captioned(pop_on('GOOD EVENING', 30, 90))} -c:v libx264 -a53cc 1 -x264-params b-adapt=0")
    assert tracks(make(f"-ss 0.9 -i {whole} -c copy"), tmp_path) == {
        ("und", "Closed captions"): [(0.1, 2.1, "GOOD EVENING")]
    }
    with pytest.raises(EncodeFailed, match="order"):
        tracks(make(f"-i {whole} -c copy", "h264"), tmp_path)


def test_padding_alone_makes_no_track(make, captioned, tmp_path):
    assert tracks(make(f"{captioned({})} -c copy", "mpegts"), tmp_path) == {}


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([atsc({0: b"AB"}, {}, 0), dvd({3: b"CD"}, {}, 0)]) | st.binary()),
    st.integers(1, 400),
)
def test_the_scan_finds_the_same_wherever_its_reads_end(pieces, block):
    data = b"".join(pieces)
    whole = list(cea608._scan(io.BytesIO(data)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cea608, "BLOCK", block)
        assert list(cea608._scan(io.BytesIO(data))) == whole
