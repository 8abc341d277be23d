from pathlib import Path

import pytest

from tests.support.markup import Markup
from tests.support.site import ONEREEL, PASSWORD
from web.commands import how_to_run
from web.pages.login import destination


def test_signing_in_leads_back_to_the_page_that_was_asked_for(stranger):
    form = Markup(stranger.get("/admin?status=failed", follow_redirects=True).text)
    [target] = form.find(name="next")

    wrong = stranger.post("/login", data={"password": "wrong", "next": target["value"]})
    assert wrong.status_code == 403
    assert "That password is not right." in wrong.text
    assert Markup(wrong.text).find(name="next") == [target]

    right = stranger.post("/login", data={"password": PASSWORD, "next": target["value"]})
    assert right.headers["Location"] == "/admin?status=failed"
    assert stranger.get("/admin").status_code == 200
    assert stranger.get("/login").headers["Location"] == "/admin"

    stranger.post("/logout")
    assert stranger.get("/admin").status_code == 303


@pytest.mark.parametrize(
    "asked",
    [
        "",
        "https://example.com",
        "//example.com",
        "/\\example.com",
        "/\t/example.com",
        "javascript:0",
        "/a\r\nX: y",
    ],
)
def test_signing_in_never_leads_to_another_site(asked):
    assert destination(asked) == "/admin"


def test_the_page_offers_no_command_that_would_refuse(stranger):
    text = Markup(stranger.get("/login").text).text
    assert "ONEREEL_ADMIN_PASSWORD" in text and "onereel password" not in text


def test_a_command_is_named_as_it_can_be_run(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(ONEREEL.parent))
    assert how_to_run("password") == "`onereel password` on the server"
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.prefix", str(Path(__file__).parents[3] / ".venv"))
    assert how_to_run("password").startswith("`.venv/bin/onereel password` in Onereel’s folder")
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    assert "virtual environment" in how_to_run("password") and "/" not in how_to_run("password")
