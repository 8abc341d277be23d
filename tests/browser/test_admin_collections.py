"""A collection's page, and uploading into collections."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.admin import bad_gateway, confirm, routed
from tests.browser.uploading import Dialog, drop, noise
from tests.support.axe import assert_accessible
from tests.support.library import POSTER, add_video

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site("sqlite")
    site.start("web")
    return site


def collection_of(site, count, **fields):
    """Of videos whose titles are their numbers."""
    collection_id = site.api.post("/api/collections", json={"title": "Course", **fields}).json()["id"]
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
    site.sql(f"{numbers} INSERT INTO videos (id, title) SELECT %s || i, i FROM n", collection_id)
    site.sql(
        f"{numbers} INSERT INTO collection_videos SELECT %s, %s || i, i, NULL FROM n", *[collection_id] * 2
    )
    return collection_id


def order(site, collection_id):
    query = "SELECT title FROM collection_videos JOIN videos ON id = video_id WHERE collection_id = %s"
    return " ".join(title for (title,) in site.sql(f"{query} ORDER BY position", collection_id))


async def until(read, pattern):
    try:
        async with asyncio.timeout(30):
            while not re.fullmatch(pattern, str(read())):
                await asyncio.sleep(0.02)
    except TimeoutError:
        pytest.fail(f"{read()} is not {pattern}")


def handle(page, title):
    return page.get_by_role("button", name=re.compile(rf"Move {title}$"))


async def middle(locator):
    await locator.scroll_into_view_if_needed()
    box = await locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


async def test_videos_are_ordered_by_mouse_finger_keys_and_title_and_another_tab_is_not_undone(visit, site):
    async def holds(pattern):
        await until(lambda: order(site, course), pattern)
        await expect(page.locator("#results")).not_to_have_attribute("data-holds", "")

    course = collection_of(site, 103)
    visitor = await visit(site, signed_in=True, has_touch=True, viewport={"width": 760, "height": 700})
    visitor.expect_failed_requests(502)
    page = visitor.page
    await page.goto(f"/admin/collections/{course}")

    # Behind this page's back, 5 goes in front of 4.
    site.api.post(f"/api/collections/{course}/videos", json={"ids": [f"{course}5"], "before": f"{course}4"})
    await page.mouse.move(**await middle(handle(page, 1)))
    await page.mouse.down()
    await page.mouse.move(**await middle(handle(page, 3)), steps=3)
    await page.mouse.up()
    await holds("2 3 1 5 4 6 .*")
    await expect(page.locator("#move")).to_be_hidden()

    devtools = await visitor.context.new_cdp_session(page)
    start, end = await middle(handle(page, 3)), await middle(handle(page, 2))
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    await holds("3 2 1 5 4 6 .*")

    async with routed(page, "**/videos", bad_gateway):
        await page.keyboard.press("ArrowDown")
        await expect(page.locator("#toasts")).to_contain_text("not saved")
    await expect(page.locator(".members a").first).to_have_text("3")
    await expect(handle(page, 3)).to_be_focused()
    for key in ("PageDown", "ArrowUp", "ArrowUp", "ArrowDown"):
        await page.keyboard.press(key)
    await holds("2 1 5 4 6 7 8 9 10 3 11 .*")
    for key in ("End", "ArrowUp"):
        await page.keyboard.press(key)
    await holds(".* 102 3 103")
    await expect(page).to_have_url(re.compile(r"page=2$"))
    await expect(handle(page, 3)).to_be_focused()
    await page.keyboard.press("Enter")
    await page.keyboard.type("2\n")
    await holds("2 3 1 5 4 6 .* 102 103")

    await page.get_by_role("button", name="Sort").click()
    await page.get_by_role("button", name="Z to A").click()
    await expect(page.locator("#toasts")).to_contain_text("Sorted")
    await holds("103 102 .* 10 9 .* 2 1")
    site.api.delete(f"/api/collections/{course}/videos/{course}5")
    await page.get_by_role("button", name="Undo").click()
    await holds("2 3 1 4 6 .* 102 103")


async def test_a_collection_is_made_filled_opened_to_visitors_and_deleted(visit, site):
    def visibilities():
        return site.sql("SELECT visibility FROM videos WHERE title LIKE '%Knot%' ORDER BY title")

    add_video(site, title="Knot <b>", visibility="private")
    add_video(site, title="Knot locked", visibility="private", password_hash="any")
    add_video(site, title="Knot open")
    page = (await visit(site, signed_in=True)).page
    await page.goto("/admin/collections")
    await page.get_by_label("Title of a new collection").fill("Sailing")
    await page.get_by_role("button", name="Create").dblclick()
    await page.get_by_role("button", name="Add from the library").click()
    for words in ("open", "<b>", "locked"):
        await page.get_by_label("Search the library").fill(f"knot {words}")
        await page.get_by_role("checkbox", name=f"Knot {words}").check()
    await assert_accessible(page)
    await page.get_by_role("button", name="Add 3 videos").click()
    titles = page.locator(".members a")
    await expect(titles).to_have_text(["Knot open", "Knot <b>", "Knot locked"])
    await page.get_by_role("button", name="Remove Knot <b>").click()
    await page.get_by_role("button", name="Undo").click()
    await expect(titles).to_have_text(["Knot open", "Knot <b>", "Knot locked"])

    await expect(page.locator("#hidden")).to_contain_text(
        "2 of 3 videos: 1 is private, 1 has its own password."
    )
    await assert_accessible(page)
    await page.get_by_role("link", name="Show which").click()
    await expect(titles).to_have_text(["Knot <b>", "Knot locked"])
    await page.get_by_role("button", name="Make 1 video unlisted").click()
    await confirm(page, "Make unlisted")
    await expect(titles).to_have_text(["Knot locked"])
    assert visibilities() == [("unlisted",), ("private",), ("unlisted",)]
    await page.get_by_role("button", name="Undo").click()
    await expect(titles).to_have_count(2)

    await page.locator("#details").get_by_label("Private").check()
    await page.get_by_role("button", name="Save changes").click()
    await expect(page.locator("#share-header")).to_contain_text("all its videos, private ones too")
    await page.get_by_role("switch", name="Autoplay").click()
    await page.locator("#cover-file").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": POSTER}
    )
    await expect(page.locator("#cover img")).to_be_attached()
    stored = "SELECT visibility, autoplay FROM collections WHERE title = 'Sailing'"
    await until(lambda: site.sql(stored), r"\[\('private', 1\)\]")

    await page.get_by_role("button", name="Delete").click()
    await confirm(page, "Delete")
    await expect(page.get_by_role("heading", name="Collections", exact=True)).to_be_visible()
    await assert_accessible(page)
    assert (site.sql(stored), len(visibilities())) == ([], 3)


async def test_a_dropped_folder_becomes_one_collection_that_follows_the_dialogs_choices(
    visit, site, tmp_path
):
    def made():
        rows = site.sql("SELECT id, visibility FROM collections WHERE title = 'Tides'")
        return "; ".join(f"{visibility}: {order(site, each)}" for each, visibility in rows)

    for name in ("t1", "t10"):
        noise(tmp_path / "Tides" / f"{name}.mp4")
    visitor = await visit(site, signed_in=True)
    page, dialog = visitor.page, Dialog(visitor)
    await page.goto("/admin/collections")
    await drop(page, tmp_path / "Tides")
    await until(made, "unlisted: t1 t10")
    await dialog.visibility.select_option("private")
    await until(made, "private: t1 t10")
    await assert_accessible(page)
    await page.get_by_label("Make a collection of each folder").uncheck()
    await until(made, "")
    await page.get_by_label("Make a collection of each folder").check()
    await until(made, "private: t1 t10")
    await expect(page.locator("#upload-button")).to_have_text("Upload")

    noise(tmp_path / "Tides" / "t2.mp4")
    await page.reload()
    await drop(page, tmp_path / "Tides")
    await until(made, "private: t1 t2 t10")
    await expect(page.locator("#upload-button")).to_have_text("Upload")

    # On a collection's page, all goes there. Those that are here already leave no other collection.
    course = collection_of(site, 1, title="Harbour")
    await page.goto(f"/admin/collections/{course}")
    await drop(page, tmp_path / "Tides", noise(tmp_path / "zebra.mp4"))
    await until(lambda: order(site, course), "1 (zebra t1 t2 t10|t1 t2 t10 zebra)")
    await page.get_by_role("button", name="Collection of the files here").click()
    await page.get_by_role("option", name="No collection").click()
    await until(lambda: order(site, course), "1")
    assert made() == "private: t1 t2 t10"


async def test_an_upload_keeps_a_collection_chosen_on_its_way_through_a_reload(visit, site, tmp_path):
    course, file = collection_of(site, 1, title="Rigging"), noise(tmp_path / "mast.mp4", 8_000_000)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests("net::ERR_")
    page, dialog = visitor.page, Dialog(visitor)
    page.on("dialog", lambda question: question.accept())
    await dialog.open()
    await dialog.throttle(50_000)
    await dialog.pick(file)
    await until(
        lambda: site.sql("SELECT collection_id FROM uploads WHERE state = 'receiving'"), r"\[\(None,\)\]"
    )
    await page.get_by_role("button", name="Collection of the files here").click()
    await page.get_by_role("option", name="Rigging").click()
    await until(lambda: len(site.sql("SELECT 1 FROM uploads WHERE collection_id = %s", course)), "1")

    await dialog.open()
    await dialog.throttle(-1)
    await dialog.pick(file)
    await until(lambda: order(site, course), "1 mast")
    assert dialog.creations() == 1
