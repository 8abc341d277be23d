"""Uploading into a collection."""

from tests.support.library import code


def new_collection(tus):
    return tus.api.post("/api/collections", json={"title": "Course"}).json()["id"]


def members(tus, collection_id):
    return tus.api.get(f"/api/collections/{collection_id}").json()["video_ids"]


def test_uploads_that_finish_backwards_are_in_natural_order(tus):
    collection = new_collection(tus)
    ids = [tus.create(1, collection=collection, path=f"Course/{name}.mp4") for name in (1, 2, 10)]
    loose = tus.create(1, collection=collection)
    for upload_id in (ids[2], loose, ids[0], ids[1]):
        tus.send(upload_id, 0, b"x")
    assert members(tus, collection) == [*ids, loose]


def test_a_missing_or_full_collection_refuses_a_new_upload_and_loses_none_under_way(tus):
    gone, full = new_collection(tus), new_collection(tus)
    under_way = [tus.create(1, collection=each) for each in (gone, full)]
    tus.api.delete(f"/api/collections/{gone}").raise_for_status()
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
    tus.site.sql(f"{numbers} INSERT INTO videos (id) SELECT 'filler' || i FROM n")
    tus.site.sql(f"{numbers} INSERT INTO collection_videos SELECT %s, 'filler' || i, i, NULL FROM n", full)

    missing, refused = tus.post(1, collection=gone), tus.post(1, collection=full)
    assert (code(missing), "no such collection" in missing.text) == ((404, "not_found"), True)
    assert (code(refused), "5,000" in refused.text) == ((400, "invalid"), True)
    for upload_id in under_way:
        tus.send(upload_id, 0, b"x")
        assert tus.api.get(f"/api/videos/{upload_id}").json()["collections"] == []
    files = [{"path": f"Course/{number}.mp4", "size": 1} for number in range(5001)]
    [folder] = tus.api.post("/api/uploads/preflight", json={"files": files}).json()["folders"]
    assert "5,000" in folder["refusal"]


def test_the_collection_may_be_changed_until_the_last_byte_and_joined_after_it(tus):
    def choose(collection):
        return tus.api.patch(f"/api/uploads/{upload_id}", json={"collection": collection})

    first, second = new_collection(tus), new_collection(tus)
    upload_id = tus.create(1, collection=first)
    assert code(choose("missing")) == (404, "not_found")
    assert tus.api.get(f"/api/uploads/{upload_id}").json()["collection_id"] == first
    choose(second).raise_for_status()
    tus.send(upload_id, 0, b"x")
    assert (members(tus, first), members(tus, second)) == ([], [upload_id])
    choose(first).raise_for_status()
    assert members(tus, first) == members(tus, second) == [upload_id]


def test_a_client_is_not_told_that_it_has_sent_a_video_in_the_trash(tus):
    tus.send(upload_id := tus.create(1), 0, b"x")
    tus.api.post(f"/api/videos/{upload_id}/trash").raise_for_status()
    assert tus.head(upload_id).status_code == 404
    tus.api.post(f"/api/videos/{upload_id}/restore").raise_for_status()
    assert tus.offset(upload_id) == 1
