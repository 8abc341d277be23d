from pathlib import PurePosixPath

from hypothesis import given, settings
from hypothesis import strategies as st

from media.captions.sidecars import match_captions
from media.filenames import MAX_TITLE, as_title, natural_order, titles

names = st.text(st.sampled_from("019²٣.-_ aé\u0301\u200b\udce9"), min_size=1, max_size=8)


@settings(derandomize=True, max_examples=60)
@given(st.lists(names, max_size=6))
def test_any_names_have_one_order_and_keep_their_own_captions(stems):
    videos = [f"{stem}.mp4" for stem in stems]
    backwards = videos[::-1]
    assert sorted(videos, key=natural_order) == sorted(backwards, key=natural_order)
    matched = match_captions(videos, [f"{stem}.srt" for stem in stems], "en")
    assert matched == {f"{stem}.mp4": {"en": f"{stem}.srt"} for stem in stems}


def test_a_title_that_is_too_long_loses_its_outer_folders_first():
    [title] = titles([PurePosixPath("Course", "a" * 200, "b" * 200, "Intro.mp4")])
    assert len(title) == MAX_TITLE and as_title(title).endswith("b / Intro")
