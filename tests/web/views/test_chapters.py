import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.plan import Chapter
from models.videos import Video
from tests.support.library import PLAN
from web.views.chapters import ChaptersRefused, ChapterStart, as_lines, chapters_of, edited, listed_in


@pytest.mark.parametrize(
    "description",
    [
        "0:00 Intro\n1:05 The plan",
        "About this.\r\n\r\nChapters:\r\n00:00 - Intro\r\n01:05 - The plan\r\n\r\nThanks!\r\n0:30 is fun",
        "- (0:00) **Intro**\n- (1:05) The plan",
        "1. 0:00:00 Intro\n2. 0:01:05 The plan",
        "Recorded live at 9:30\n⌨️ (0:00:00) Intro\n## Part 2\n▶ 1:05\u200b The plan\n\nRunning time: 5:00",
        "[0:00] Intro\n\n[1:05] The plan",
        "0:00-1:05 Intro\n1:05 – 2:00 | The plan",
        "Intro: 0:00\nThe plan - 1:05",
        "• 0:00\u00a0Intro\n• 1:05\tThe plan",
    ],
)
def test_a_list_of_times_as_people_write_it(description):
    assert listed_in(description) == [ChapterStart(0, "Intro"), ChapterStart(65, "The plan")]


@pytest.mark.parametrize(
    "description",
    [
        "1:05 Only one",
        "2:00 Late\n1:00 Early",
        "Doors open at 9:00\nLunch is at 12:30",
        "9:00 am Doors\n9:30 am Talk",
    ],
)
def test_other_times_make_no_chapters(description):
    assert listed_in(description) == []


def test_edited_ones_go_before_the_descriptions_and_those_before_the_files():
    plan = msgspec.structs.replace(PLAN, chapters=(Chapter(0, 6, "File"),))
    video = Video(description="0:00 A\n0:02 B\n0:09 Past the end")
    assert chapters_of(Video(), plan) == ([Chapter(0, 6, "File")], "file")
    assert chapters_of(video, plan) == ([Chapter(0, 2, "A"), Chapter(2, 6, "B")], "description")
    video.chapters = [{"start": 1, "title": "C"}]
    assert chapters_of(video, plan) == ([Chapter(1, 6, "C")], "edited")
    video.chapters = []
    assert chapters_of(video, plan) == ([], "edited")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0:00 A\nB", "“B” is not a chapter"),
        ("0:10 A\n0:10 B", "Two chapters start at 0:10"),
        ("2:00 A", "starts after the video's end, at 1:00"),
        ("0:00 " + "x" * 201, "needs a title of 1 to 200"),
    ],
)
def test_a_bad_edit_names_its_cause(text, cause):
    with pytest.raises(ChaptersRefused, match=cause):
        edited(text, 60)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.dictionaries(
        st.integers(0, 86_400_000), st.sampled_from(["AM radio", "-5 degrees", "1:05 again", "é: 2", "3"])
    )
)
def test_the_editor_reads_what_it_shows(titles):
    chapters = [Chapter(start / 1000, 0, title) for start, title in sorted(titles.items())]
    read = edited(as_lines(chapters), None)
    assert [(round(each.start, 3), each.title) for each in read] == [
        (each.start, each.title) for each in chapters
    ]
