from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.library import code
from tests.support.markup import Markup
from web.pages.viewer.accent import DARK_SURFACE, LIGHT_SURFACE, WHITE, contrast, readable

SVG = b'\xef\xbb\xbf<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><script>x</script></svg>'


def test_contrast_is_as_wcag_defines_it():
    assert (contrast("#000000", WHITE), round(contrast("#767676", WHITE), 2)) == (21, 4.54)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.binary(min_size=3, max_size=3), st.sampled_from([WHITE, LIGHT_SURFACE, DARK_SURFACE]))
def test_any_accent_can_be_read_and_one_that_could_stays(channels, surface):
    colour = f"#{channels.hex()}"
    assert contrast(readable(colour, surface), surface) >= 4.5
    assert (readable(colour, surface) == colour) == (contrast(colour, surface) >= 4.5)


def test_every_public_page_bears_the_sites_looks(site, stranger, add_video):
    logo = Image.new("RGBA", (4000, 2000))
    logo.paste("red", (0, 0, 2000, 200))
    logo.save(png := BytesIO(), "PNG")
    site.api.patch("/api/site", json={"name": "A & <b>", "accent": "FE0"}).raise_for_status()
    site.api.put("/api/site/logo", content=png.getvalue()).raise_for_status()
    looks = site.api.put("/api/site/icon", content=SVG).json()
    assert looks["accent"] == "#ffee00"
    video_id = add_video("completed")
    collection_id = site.api.post("/api/collections", json={"title": "Course"}).json()["id"]
    for path in ("/", "/c", f"/c/{collection_id}", f"/watch/{video_id}", f"/embed/{video_id}", "/nothing"):
        page = Markup(stranger.get(path).text)
        assert "A & <b>" in page.text and "Onereel" not in page.text, path
        assert page.find(src=looks["logo_url"]) and page.find(rel="icon", href=looks["icon_url"]), path
        assert page.find(href="/site/accent/ffee00.css"), path
    assert readable("#ffee00", WHITE) in stranger.get("/site/accent/ffee00.css").text
    assert Image.open(BytesIO(stranger.get(looks["logo_url"]).content)).size[0] == 960
    assert stranger.get(looks["icon_url"]).headers["Content-Security-Policy"].startswith("sandbox")

    site.api.delete("/api/site/logo")
    assert stranger.get(looks["logo_url"]).status_code == 404
    assert site.sql("SELECT content_type FROM images") == [("image/svg+xml",)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"accent": "teal;}"}, "is not a colour"), ({"name": " "}, "A name cannot be blank")],
)
def test_a_bad_change_names_its_cause_and_changes_nothing(site, change, cause):
    before = site.api.get("/api/site").json()
    assert (
        cause in site.api.patch("/api/site", json={"description": "New", **change}).json()["error"]["message"]
    )
    for file in (b"<html/>", SVG[:-3], b"text"):
        assert code(site.api.put("/api/site/logo", content=file)) == (422, "unreadable_file")
    assert site.api.get("/api/site").json() == before
