"""Every route, as every kind of principal. A new route fails here until it is put in one of the tables."""

import re
import time
from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image

from app import app
from tests.support.library import SRT, add_completed, signed_in
from tests.support.waiting import wait_for

PASSWORD = "open sesame"
KINDS = {
    "public": {"visibility": "public"},
    "unlisted": {"visibility": "unlisted"},
    "private": {"visibility": "private"},
    "locked": {"visibility": "public", "password": PASSWORD},
    "private locked": {"visibility": "private", "password": PASSWORD},
}
OPEN = {"public", "unlisted"}

# They tell of no video and no collection.
NEUTRAL = {
    "GET /healthz",
    "GET /healthz/web",
    "GET /login",
    "POST /login",
    "OPTIONS /media/{}/{}",
    "GET /robots.txt",
    "GET /site/accent/{}.css",
    "GET /site/images/{}",
    "GET /static/{}/{}",
    "OPTIONS /uploads",
    "OPTIONS /uploads/",
    "OPTIONS /uploads/{}",
    "POST /watch/{}/reports",  # It takes a ticket from `viewings`.
}
UNLOCKING = {"POST /watch/{}/unlock", "POST /c/{}/unlock"}
LISTS = {
    "GET /": ["/?token={token}", "/?q=title&token={token}"],
    "GET /c": ["/c?token={token}"],
    "GET /feed.xml": ["/feed.xml?token={token}"],
    "GET /sitemap.xml": ["/sitemap.xml?token={token}"],
}
FILES = "master.m3u8 captions/en.vtt captions/en.m3u8 video.mp4?size=none {poster} {poster}?width=160 " + (
    " ".join(
        f"{{stream}}/{name}" for name in ("180p/index.m3u8", "180p/0.m4s", "storyboard.vtt", "poster.jpg")
    )
)
VIDEO_DOORS = {
    "GET /watch/{}": ["/watch/{id}?token={token}"],
    "GET /embed/{}": ["/embed/{id}?token={token}"],
    "GET /watch/{}/playback": ["/watch/{id}/playback?token={token}"],
    "POST /watch/{}/viewings": ["/watch/{id}/viewings?token={token}"],
    "GET /oembed": ["/oembed?url=/watch/{id}?token={token}"],
    "GET /media/{}/{}": [f"/media/{{id}}~{{token}}/{name}" for name in FILES.split()],
}
COLLECTION_DOORS = {
    "GET /c/{}": ["/c/{id}?token={token}"],
    "GET /c/{}/embed": ["/c/{id}/embed?token={token}"],
    "GET /c/{}/feed.xml": ["/c/{id}/feed.xml?token={token}"],
    "GET /c/{}/covers/{}.jpg": ["{cover}?token={token}"],
    "GET /oembed": ["/oembed?url=/c/{id}?token={token}"],
}

# Of each principal, the videos that it may watch and the collections that it may open.
PRINCIPALS = {
    "stranger": (OPEN, OPEN),
    "false API token": (OPEN, OPEN),
    "false cookie": (OPEN, OPEN),
    "admin": ({*KINDS, "outsider"}, set(KINDS)),
    "API token": ({*KINDS, "outsider"}, set(KINDS)),
    "video's link": ({"private"}, set()),
    "trashed video's link": (set(), set()),
    "expired link": (set(), set()),
    "video's password": ({*OPEN, "locked"}, OPEN),
    "earlier password": (OPEN, OPEN),
    "password of what turned private": (OPEN, OPEN),
    "password of what has none": (OPEN, OPEN),
    "collection's link": (set(KINDS), {"private"}),
    "collection's password": (set(KINDS), {*OPEN, "locked"}),
}


@pytest.fixture(scope="module")
def world(make_module_site):
    """Each collection holds every video but the outsider. Titles are found nowhere else."""
    site = make_module_site()
    site.start("web")
    api = site.api
    Image.new("RGB", (16, 9)).save(picture := BytesIO(), "PNG")
    videos, collections = {}, {}
    for kind in (*KINDS, "trashed", "outsider"):
        video_id, stream = add_completed(site, title=f"Title of the {kind} video")
        path = f"/api/videos/{video_id}"
        api.patch(path, json={"visibility": "unlisted", "password": "earlier", "downloadable": True})
        api.put(f"{path}/captions/en", content=SRT).raise_for_status()
        poster = api.put(f"{path}/poster", content=picture.getvalue()).json()["poster_url"].split("/", 3)[3]
        videos[kind] = {"id": video_id, "stream": stream, "poster": poster}
    for kind, settings in KINDS.items():
        made = api.post(
            "/api/collections", json={"title": f"Title of the {kind} collection", **settings}
        ).json()
        path = f"/api/collections/{made['id']}"
        api.put(f"{path}/videos", json={"ids": [each["id"] for each in videos.values()][:-1]})
        collections[kind] = {
            "id": made["id"],
            "cover": api.put(f"{path}/cover", content=picture.getvalue()).json()["cover_url"],
        }

    def unlock(path, password=PASSWORD):
        return site.client().post(f"{path}/unlock", data={"password": password}).json()["token"]

    def link(path, **body):
        return api.post(f"{path}/links", json=body).json()["token"]

    def video(kind, under="/api/videos"):
        return f"{under}/{videos[kind]['id']}"

    tokens = {"expired link": link(video("private"), expires_in=1)}
    tokens["earlier password"] = unlock(video("locked", "/watch"), "earlier")
    api.patch(video("private locked"), json={"password": PASSWORD})
    tokens["password of what turned private"] = unlock(video("private locked", "/watch"))
    tokens["trashed video's link"] = link(video("trashed"))
    changes = {kind: {"password": None, **settings} for kind, settings in KINDS.items()}
    changes |= {
        "private locked": {"visibility": "private"},
        "outsider": changes["private"],
        "trashed": changes["public"],
    }
    for kind, change in changes.items():
        api.patch(video(kind), json=change).raise_for_status()
    api.post(f"{video('trashed')}/trash").raise_for_status()
    tokens["video's link"], tokens["video's password"] = (
        link(video("private")),
        unlock(video("locked", "/watch")),
    )
    tokens["collection's link"] = link(f"/api/collections/{collections['private']['id']}")
    tokens["collection's password"] = unlock(f"/c/{collections['locked']['id']}")
    tokens["password of what has none"] = unlock(f"/c/{collections['public']['id']}", "")
    wait_for(lambda: time.time() > int(tokens["expired link"].partition(".")[0]))
    clients = {
        "false API token": site.client(headers={"Authorization": "Bearer onereel_x"}),
        "false cookie": site.client(cookies={"onereel_sign_in": "x", "onereel_unlocked": "p.x"}),
        "admin": signed_in(site),
        "API token": api,
    }
    return SimpleNamespace(site=site, videos=videos, collections=collections, tokens=tokens, clients=clients)


def named(text, items, noun):
    """Those that a response tells of, by ID or by title."""
    return {kind for kind, item in items.items() if item["id"] in text or f"the {kind} {noun}" in text}


def knock(client, route, path):
    """The text behind a door, or None if it stays shut. A download that is let in is asked for its size."""
    response = client.request(route.partition(" ")[0], path)
    if response.status_code in (403, 404):
        assert "Title" not in response.text
        return None
    assert response.is_success or (response.status_code, "size=none" in path) == (400, True), path
    return response.text


@pytest.mark.parametrize("principal", PRINCIPALS)
def test_each_door_opens_for_exactly_those_that_the_rule_names(world, principal):
    client, token = world.clients.get(principal) or world.site.client(), world.tokens.get(principal, "")
    watches, opens = PRINCIPALS[principal]
    is_manager = principal in ("admin", "API token")
    through = {"collection's link": "private", "collection's password": "locked"}.get(principal)

    for route, paths in LISTS.items():
        for text in (knock(client, route, path.format(token=token)) for path in paths):
            assert named(text, world.videos, "video") - {"public"} == set(), route
            assert named(text, world.collections, "collection") - {"public"} == set(), route
            assert "Title of the public" in text, route

    claimed = "public" if principal == "password of what has none" else through
    member_token = f"{world.collections[claimed]['id']}~{token}" if claimed else token
    for route, paths in VIDEO_DOORS.items():
        for path in paths:
            texts = {
                kind: knock(client, route, path.format(token=member_token, **each))
                for kind, each in world.videos.items()
            }
            # The admin's own pages show what is in the trash.
            expected = watches | ({"trashed"} if is_manager and "/media/" in path else set())
            assert {kind for kind, text in texts.items() if text is not None} == expected, path
            for kind, text in texts.items():
                assert named(text or "", world.videos, "video") <= {kind}, path
                assert named(text or "", world.collections, "collection") <= {"public", through}, path

    for route, (path,) in COLLECTION_DOORS.items():
        texts = {
            kind: knock(client, route, path.format(token=token, **each))
            for kind, each in world.collections.items()
        }
        assert {kind for kind, text in texts.items() if text is not None} == opens, path
        for kind in opens if path.startswith("/c/") else ():
            shown = {"public": {"public"}, "unlisted": OPEN}.get(kind, set(KINDS))
            assert named(texts[kind], world.videos, "video") == shown, (path, kind)

    rest = set()
    client.cookies.set("onereel_unlocked", token)
    for route in app.routes:
        for method in route.methods - {"HEAD"} if not is_manager else ():
            path = re.sub("{.*?}", world.videos["private"]["id"], route.path)
            if client.request(method, path, params={"token": token}).status_code != 401:
                rest.add(f"{method} {re.sub('{.*?}', '{}', route.path)}")
    assert is_manager or rest == {*NEUTRAL, *UNLOCKING, *LISTS, *VIDEO_DOORS, *COLLECTION_DOORS}


def test_a_collection_does_not_say_whether_it_holds_what_it_does_not_show(world):
    stranger, path = world.site.client(), f"/c/{world.collections['public']['id']}"
    answers = {
        stranger.get(path, params={"v": each["id"]}).text
        for kind, each in world.videos.items()
        if kind != "public"
    }
    assert answers == {stranger.get(path, params={"v": "none"}).text}
    assert named(stranger.get(path, params={"q": "title"}).text, world.videos, "video") == {"public"}


@pytest.mark.parametrize(("path", "items"), [("/watch", "videos"), ("/c", "collections")])
def test_a_password_is_asked_for_only_where_it_would_open(world, path, items):
    stranger, ids = world.site.client(), {kind: each["id"] for kind, each in getattr(world, items).items()}
    assert stranger.get(f"{path}/{ids['locked']}").json()["error"]["code"] == "password_required"
    missing = stranger.post(f"{path}/none/unlock", data={"password": PASSWORD})
    for kind in ids.keys() - OPEN - {"locked"}:
        assert stranger.post(f"{path}/{ids[kind]}/unlock", data={"password": PASSWORD}).text == missing.text
        assert stranger.get(f"{path}/{ids[kind]}").text == stranger.get(f"{path}/none").text
