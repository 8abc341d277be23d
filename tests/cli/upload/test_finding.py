from pathlib import Path

import pytest

from cli.upload.finding import find
from media.captions.sidecars import match_captions


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("talk.srt", "und"),
        ("talk.en.vtt", "en"),
        ("talk.ENG.SRT", "en"),
        ("talk.pt_BR.ass", "pt-BR"),
        ("talk.mp4.de.srt", "de"),
        ("talk.German.srt", "de"),
        ("talk.français.srt", "fr"),
        ("talk.sdh.fi.srt", "fi"),
        ("talk.final.srt", "und"),
    ],
)
def test_a_caption_files_name_gives_its_language(name, language):
    assert match_captions(["talk.mp4"], [name], "und") == {"talk.mp4": {language: name}}


def test_captions_go_to_the_video_with_the_longest_matching_name():
    names = ["talk.en.forced.srt", "talk.en.srt", "talk.2.en.srt", "talks.en.srt", "talk.en.txt"]
    assert match_captions(["talk.mp4", "talk.2.mp4"], names, "und") == {
        "talk.mp4": {"en": "talk.en.srt"},
        "talk.2.mp4": {"en": "talk.2.en.srt"},
    }


def test_a_number_after_a_dot_is_no_extension():
    videos, names = (
        ["Lecture 3.1", "Lecture 3.2", "capture.raw"],
        ["Lecture 3.srt", "Lecture 3.2.srt", "capture.srt"],
    )
    assert match_captions(videos, names, "en") == {
        "Lecture 3.2": {"en": "Lecture 3.2.srt"},
        "capture.raw": {"en": "capture.srt"},
    }


def test_a_folder_keeps_natural_order_and_its_subfolders_names(tmp_path, monkeypatch):
    inside = ["3", "3.2", "3.10", "été", "Week 2/intro", "Week 2/Part 9", "week 10/intro"]
    for name in inside:
        (tmp_path / "Course" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "Course" / f"{name}.mp4").touch()
    monkeypatch.chdir(tmp_path / "Course/Week 2")

    def titles(*paths):
        return [found.title for found in find(map(Path, paths), "und")[0]]

    assert titles(tmp_path / "Course") == titles("..") == [name.replace("/", " / ") for name in inside]
    assert titles("../week 10", ".", "../3.mp4") == [
        "week 10 / intro",
        "Week 2 / intro",
        "Week 2 / Part 9",
        "3",
    ]
    assert titles("../3.2.mp4") == ["3.2"]


def test_folders_give_their_media_in_order_and_a_named_file_is_always_taken(tmp_path):
    for name in (
        "b.MOV",
        "a/c.mts",
        "a/c.de.srt",
        "._b.MOV",
        ".trash/d.mp4",
        "notes.txt",
        "lone.srt",
        "capture",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    finds, passed_over = find(
        [tmp_path, tmp_path / "capture", tmp_path / "b.MOV", tmp_path / "a/c.de.srt"], "und"
    )
    assert [(found.path.name, list(found.captions)) for found in finds] == [
        ("c.mts", ["de"]),
        ("b.MOV", []),
        ("capture", []),
    ]
    assert [path.name for path in passed_over] == ["lone.srt", "loop", "notes.txt"]
