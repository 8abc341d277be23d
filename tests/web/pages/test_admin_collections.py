import re

from tests.support.library import add_video


def test_a_collections_page_finds_its_videos_and_tells_which_visitors_will_not_see(make_site, database_kind):
    def listed(**query):
        page = site.api.get(f"/admin/collections/{collection}", params=query, follow_redirects=True)
        return re.findall(r'aria-label="(\d+)\. Move (\w+)"', page.text)

    site = make_site(database_kind)
    site.start("web")
    collection = site.api.post("/api/collections", json={"title": "C", "visibility": "public"}).json()["id"]
    ids = [
        add_video(site, title="Trashed", visibility="private"),
        add_video(site, title="Open", visibility="public"),
        add_video(site, title="Unlisted"),
        add_video(site, title="Locked", visibility="private", password_hash="any"),
        add_video(site, title="Failed", processing_status="failed"),
    ]
    site.api.put(f"/api/collections/{collection}/videos", json={"ids": ids}).raise_for_status()
    site.api.post(f"/api/videos/{ids[0]}/trash").raise_for_status()

    assert listed(hidden=1, page=9) == [("2", "Unlisted"), ("3", "Locked"), ("4", "Failed")]
    assert (listed(q="lock"), listed(q="open", hidden=1)) == ([("3", "Locked")], [])
    assert site.api.get(f"/admin/collections/{collection}/hidden").json() == {
        "visibility": "public",
        "videos": [{"id": ids[2], "title": "Unlisted", "visibility": "unlisted"}],
    }
    assert site.api.get("/admin/collections/missing").status_code == 404
