import json

import pytest

from tests.support.tus import Tus


@pytest.fixture(scope="module")
def tus(make_module_site, tmp_path_factory):
    site = make_module_site("sqlite", XDG_CACHE_HOME=tmp_path_factory.mktemp("cache"))
    site.start("web")
    return Tus(site)


def upload(tus, *arguments, **options):
    env = {"ONEREEL_URL": tus.site.url, "ONEREEL_TOKEN": tus.site.token}
    return tus.site.invoke("upload", *arguments, **options, **env)


def collection_ids(tus, *arguments):
    return {report["collection_id"] for report in json.loads(upload(tus, "--json", *arguments).stdout)}


def write(folder, *names):
    for name in names:
        (path := folder / f"{name}.mp4").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(path))
    return folder


def videos(tus, collection_id):
    found = tus.api.get(f"/api/collections/{collection_id}/videos").json()["videos"]
    return {video["title"]: video["id"] for video in found}


def test_a_folder_is_one_collection_however_often_and_from_wherever_it_is_imported(tus, tmp_path):
    folder = write(tmp_path / "Course", "1", "10", "Week 2/a", "Week 10/a")
    upload(tus, folder / "10.mp4")
    result = upload(tus, folder, "--visibility", "private")
    [made] = tus.api.get("/api/collections", params={"q": "Course"}).json()["collections"]
    assert made["visibility"] == "private" and made["url"] in result.stderr
    assert [line.split("/")[3] for line in result.stdout.splitlines()] == ["watch"] * 4
    first = videos(tus, made["id"])
    assert list(first) == ["1", "10", "Week 2 / a", "Week 10 / a"]

    address = f"/api/collections/{made['id']}"
    tus.api.post(f"{address}/videos", json={"ids": [first["Week 10 / a"]], "before": first["1"]})
    tus.api.post(f"/api/videos/{first['10']}/trash")
    moved = write(folder, "2").rename(write(tmp_path / "elsewhere", "other") / "Course")
    assert collection_ids(tus, moved, "--visibility", "public") == {made["id"]}
    second = videos(tus, made["id"])
    assert list(second) == ["Week 10 / a", "1", "2", "10", "Week 2 / a"]
    assert (second["10"] != first["10"], tus.api.get(address).json()["visibility"]) == (True, "private")


def test_a_folder_that_is_used_again_for_other_files_does_not_add_to_what_was_shared(tus, tmp_path):
    first = collection_ids(tus, folder := write(tmp_path / "Exports", "client a"))
    (folder / "client a.mp4").unlink()
    second = collection_ids(tus, write(folder, "client b"))
    assert first != second == collection_ids(tus, write(folder, "client b, again"))


def test_folders_of_one_name_are_kept_apart_unless_a_collection_or_none_is_asked_for(tus, tmp_path):
    old, new = (write(tmp_path / year / "Talks", year) for year in ("2025", "2026"))
    assert collection_ids(tus, old, new, "--no-collection") == {None}
    [chosen] = collection_ids(tus, old)
    assert len(collection_ids(tus, old, new) - {chosen, None}) == 1
    loose = write(tmp_path, "loose") / "loose.mp4"
    assert collection_ids(tus, loose, new, "--collection", chosen) == {chosen}
    assert list(videos(tus, chosen)) == ["2025", "2026", "loose"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["missing"], "no such collection"),
        (["http://a/c/b"], "last part"),
        (["a", "--no-collection"], "neither"),
    ],
)
def test_a_wrong_collection_is_named_before_anything_is_sent(tus, tmp_path, options, cause):
    result = upload(tus, write(tmp_path, "unsent"), "--collection", *options, check=False)
    assert (bool(result.returncode), cause in result.stderr) == (True, True)
    assert not tus.site.sql("SELECT 1 FROM videos WHERE title = 'unsent'")
