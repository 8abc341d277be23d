import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.markup import Markup
from web.views.markdown import as_html, as_text, summary

TAGS = {"p", "br", "a", "em", "strong", "s", "code", "pre", "ul", "ol", "li", "hr", "h2"}
PIECES = [
    *"[]()<>*_`\"'&\\#!\n ",
    "javascript:x",
    "data:x",
    "//a.example",
    "https://a.com",
    "<img src=x>",
    "1:05",
    "&#58;",
]


def links(text, duration=7200):
    return Markup(as_html(text, "/watch/a?token=b", duration)).values("href")


def test_simple_markdown_is_rendered_and_lines_stay_lines():
    html = as_html("# Plan\n**Bring** a `pen`\n    and paper\n\n- one\n- two")
    assert [each["tag"] for each in Markup(html).elements] == [
        "h2",
        "p",
        "strong",
        "code",
        "br",
        "ul",
        "li",
        "li",
    ]


@pytest.mark.parametrize(
    "text", ["2*3*4", r"\\server\_share", ">" * 24 + " SUBSCRIBE", "#tag a_b_c &amp; <i>"]
)
def test_plain_text_loses_nothing(text):
    for divider in ("- " * 20, "~" * 10, "*" * 30):
        assert as_text(f"Above\r\n{divider}\r\n{text}") == f"Above\n{text}"
        assert Markup(str(as_html(f"Above\n{divider}\n{text}"))).text.split() == ["Above", *text.split()]


def test_an_address_needs_no_scheme():
    found = links("www.bbc.co.uk, youtu.be/abc and [mine](www.example.de)")
    assert found == ["http://www.bbc.co.uk", "http://youtu.be/abc", "https://www.example.de"]


def test_addresses_become_links_and_file_names_do_not():
    text = "See https://a.example/x_y_z, example.com or [this](mailto:a@b.example), not setup.py or notes.md."
    assert links(text) == ["https://a.example/x_y_z", "http://example.com", "mailto:a@b.example"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("At 1:05, (75:00) and 1:15:30.", ["65", "4500", "4530"]),
        ("0:00-0:30", ["0", "30"]),
        ("At 9:30 am, 4:15pm, 16:9, 1:75, v1:05 or 3:00:00", []),
        ("`1:05`", []),
    ],
)
def test_times_within_the_video_lead_to_their_moment(text, seconds):
    assert links(text) == [f"/watch/a?token=b&t={each}" for each in seconds]


def test_a_time_in_a_link_stays_that_link():
    assert links("[At 1:05](https://a.example)") == ["https://a.example"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_no_text_brings_a_script_or_a_request(text):
    for element in Markup(as_html(text, "/watch/a", 600)).elements:
        assert element.pop("tag") in TAGS
        assert element.keys() <= {"href", "rel", "data-time", "title", "class", "start"}
        assert element.get("href", "/").startswith(("http:", "https:", "mailto:", "/"))
        assert not element.get("href", "").startswith("//")


def test_a_preview_has_the_words_without_the_marks():
    assert as_text("## Hi\n- **a** [b](https://a.example)\n- c < d") == "Hi\na b\nc < d"
    assert summary("word\n" * 500) == " ".join(["word"] * 40) + "…"
