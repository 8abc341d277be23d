import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tus import metadata
from web.errors import ApiError
from web.tus import protocol

quick = settings(derandomize=True, max_examples=60)


@pytest.mark.parametrize(
    ("filename", "title", "kept"),
    [
        ("Summer 2026.final.MOV", "Summer 2026.final", "Summer 2026.final.MOV"),
        ("夏休み 👩‍👧.mp4", "夏休み 👩‍👧", "夏休み 👩‍👧.mp4"),
        ("C:\\Users\\me\\talk.mkv", "talk", "talk.mkv"),
        ("../../talk.mkv", "talk", "talk.mkv"),
        (b"caf\xe9\0\r\n.avi", "caf\ufffd", "caf\ufffd .avi"),
        ("Cafe\u0301.mov", "Caf\xe9", "Cafe\u0301.mov"),
        ("Lecture 3.2", "Lecture 3.2", "Lecture 3.2"),
        ("Lecture 3.2.MP4", "Lecture 3.2", "Lecture 3.2.MP4"),
        ("Dr. Lee on Node.js", "Dr. Lee on Node.js", "Dr. Lee on Node.js"),
        ("\u200b\u3164 \ufe0f.mp4", "Untitled", "\u200b\u3164 \ufe0f.mp4"),
        ("", "Untitled", ""),
    ],
)
def test_the_title_comes_from_the_file_name(filename, title, kept):
    details = protocol.video_details(metadata(filename=filename))
    assert (details["title"], details["filename"]) == (title, kept)


@pytest.mark.parametrize(
    "blank", [" \t", "\xa0\u3000", "\u200b\u2060\ufeff", "\u2800", "\u200b" * 300 + "late"]
)
def test_a_blank_title_gives_way_to_the_file_name(blank):
    assert protocol.video_details(metadata(title=blank, filename="talk.mp4"))["title"] == "talk"


@pytest.mark.parametrize("key", ["title", "filename"])
def test_text_is_cut_before_it_is_normalised(key, monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    protocol.video_details(metadata(**{key: "a" + "\u0344\u0316" * 5000}))
    assert 0 < max(lengths) <= 300


@quick
@given(st.lists(st.integers(0, 4000), max_size=8))
def test_the_echo_fits_and_loses_only_whole_pairs_that_do_not(sizes):
    values = {"visibility": b"private"} | {f"key{n}": bytes(size) for n, size in enumerate(sizes)}
    echo = protocol.metadata_echo(header := metadata(**values))
    assert len(echo) <= protocol.MAX_ECHO
    assert {("visibility", b"private")} <= protocol.metadata(echo).items() <= values.items()
    assert (echo == header) == (len(header) <= protocol.MAX_ECHO)


def test_keys_may_lack_values_and_be_spaced():
    assert protocol.metadata("a YQ==, empty,b ") == {"a": b"a", "empty": b"", "b": b""}


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("title not*base64", "not Base64"),
        ("title é", "not Base64"),
        ("a YQ==,a Yg==", "twice"),
        ("a\0 YQ==", "control"),
        ("a " + "YWFh" * 9000, "limit"),
        (metadata(visibility="privat"), "visibility"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_bad_metadata_is_refused_with_its_cause(header, cause):
    with pytest.raises(ApiError) as caught:
        protocol.video_details(header)
    assert cause in caught.value.message


@quick
@given(st.dictionaries(st.sampled_from(["filename", "title", "description", "import_key"]), st.binary()))
def test_any_bytes_in_metadata_give_text_that_a_database_takes(values):
    assert protocol.metadata(metadata(**values)) == values
    details = protocol.video_details(metadata(**values))
    assert details["title"]
    assert b"\0" not in "".join(filter(None, details.values())).encode()


@quick
@given(st.text(st.characters(codec="latin-1")))
def test_any_header_is_understood_or_refused(text):
    with suppress(ApiError):
        assert protocol.video_details(text)["visibility"] == "unlisted"
    with suppress(ApiError):
        assert protocol.number({"N": text}, "N") >= 0
    with suppress(ApiError):
        assert protocol.checksum({"Upload-Checksum": text}).algorithm in protocol.ALGORITHMS


def test_a_file_name_cannot_reverse_the_sentence_around_it():
    assert protocol.filename("talk\u202e4pm.\u2067中文.mp4") == "talk4pm.中文.mp4"
