import pytest

from tests.support.markup import Markup
from web.pages.assets import FOLDER, static_url


def test_files_are_compressed_and_cached_for_good(stranger):
    name = "vendor/hls.js/hls.min.mjs"
    packed = stranger.get(static_url(name))
    plain = stranger.get(static_url(name), headers={"Accept-Encoding": "identity"})
    assert packed.content == plain.content == (FOLDER / name).read_bytes()
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    assert packed.headers["Content-Type"].startswith("text/javascript")
    assert "immutable" in packed.headers["Cache-Control"]


def test_a_file_asked_for_under_another_version_is_not_cached(stranger):
    response = stranger.get("/static/earlier/css/base.css")
    assert (response.status_code, response.headers["Cache-Control"]) == (200, "no-store")


@pytest.mark.parametrize("name", ["css/missing.css", "%2e%2e/config.py", "css", "vendor/hls.js"])
def test_nothing_else_is_served(stranger, name):
    assert stranger.get(f"/static/any/{name}").status_code == 404


def test_a_page_holds_the_icons_that_it_uses(site, add_video):
    for path in ("/admin", f"/embed/{add_video()}"):
        page = Markup(site.api.get(path).text)
        used = {use["href"] for use in page.find(tag="use")}
        assert used
        assert used <= {f"#{symbol['id']}" for symbol in page.find(tag="symbol")}


def test_a_waiting_page_already_loads_the_whole_player(stranger, add_video):
    page = Markup(stranger.get(f"/watch/{add_video()}").text)
    assert page.find(rel="modulepreload", href=static_url("vendor/hls.js/hls.min.mjs"))
