"""Sorting, renaming, moving between collections, and the trash."""

from base64 import b64encode

import pytest
from playwright.async_api import expect

from tests.browser.admin import add_talks, bad_gateway, catch_up, confirm, in_bar, routed, tick, titles
from tests.support.axe import assert_accessible
from tests.support.library import add_completed, add_video

pytestmark = pytest.mark.asyncio(loop_scope="module")

TRASHED = "trashed_at IS NOT NULL"


@pytest.fixture
def site(web):
    for table in ("videos", "collections"):
        web.sql(f"DELETE FROM {table}")
    return web


def members(site, title):
    """The numbers of its talks, in order."""
    rows = site.sql(
        "SELECT video_id FROM collection_videos JOIN collections ON id = collection_id "
        "WHERE title = %s ORDER BY position",
        title,
    )
    return [int(video_id.removeprefix("talk-")) for (video_id,) in rows]


def in_row(page, number, name):
    return page.locator(f"#video-talk-{number}").get_by_role("button", name=name)


async def pick(page, words):
    """As in a hurry: Enter comes before the list."""
    await page.get_by_role("combobox", name="Find a collection").fill(words)
    await page.keyboard.press("Enter")


async def test_a_title_is_changed_in_its_row_and_never_lost(visit, site):
    add_talks(site, 3)
    visitor = await visit(site, signed_in=True, viewport={"width": 340, "height": 600})
    visitor.expect_failed_requests(400, 502)
    page = visitor.page
    field, shown = page.get_by_label("New title"), page.locator("tbody strong")
    await page.goto("/admin")
    await page.get_by_role("button", name="Grid").click()
    await page.get_by_label("Sort by").select_option(label="Title, Z to A")
    await page.reload()
    await expect(page.locator(".grid strong")).to_have_text(["Talk 3", "Talk 2", "Talk 1"])
    assert await page.evaluate("document.documentElement.scrollWidth") == 340

    await in_row(page, 1, "Rename").press("Enter")
    await page.keyboard.type("<b>Zo")
    add_video(site, title="Newcomer")
    await catch_up(page)
    await expect(page.locator("#overview")).to_contain_text("4 videos")
    await page.keyboard.type("o\n")
    await expect(shown).to_have_text(["Talk 3", "Talk 2", "Newcomer", "<b>Zoo"])
    await expect(in_row(page, 1, "Rename")).to_be_focused()

    await in_row(page, 2, "Rename").click()
    await field.fill(" ")
    await field.press("Enter")
    await expect(page.locator("#toasts")).to_contain_text("A title cannot be blank.")
    await assert_accessible(page)
    await field.fill("Not meant")
    await field.press("Escape")

    await in_row(page, 3, "Rename").click()
    await field.fill("Typed once")
    async with routed(page, "/api/videos/*", bad_gateway):
        await field.blur()
        await expect(page.locator("#toasts")).to_contain_text("502")
    await page.get_by_role("button", name="Table").click()
    await expect(page.locator(".rows").get_by_label("New title")).to_have_value("Typed once")
    await field.focus()
    await page.go_back()
    await expect(shown).to_have_text(["Newcomer", "<b>Zoo", "Talk 2", "Typed once"])
    await expect(page.get_by_label("Sort by")).to_have_value("")
    assert titles(site) == {"Newcomer", "<b>Zoo", "Talk 2", "Typed once"}


async def test_videos_go_into_collections_in_the_order_shown(visit, site):
    add_talks(site, 210)
    site.sql("UPDATE videos SET visibility = 'private' WHERE id = 'talk-2'")
    site.api.post("/api/collections", json={"title": "Members", "password": "sesame"})
    page = (await visit(site, signed_in=True)).page
    toast = page.locator("#toasts")
    await page.goto("/admin?sort=title")
    await tick(page, "Talk 3").check()
    await page.get_by_role("link", name="Video", exact=True).click()
    await expect(page.locator("#selection output")).to_have_text("1 selected, none on this page")
    await in_bar(page, "Select all 210").click()
    await expect(page.locator("#selection output")).to_contain_text("210 selected")
    await in_bar(page, "Add to collection").click()
    await pick(page, "Course")
    await expect(toast).to_have_text("210 videos added to “Course”.")
    assert members(site, "Course") == list(range(210, 0, -1))

    await page.goto("/admin")
    await page.get_by_role("button", name="Collection", exact=True).click()
    await page.get_by_role("option", name="Course").click()
    await expect(page.locator("#overview")).to_contain_text("210 videos in Course")
    for title in ("Talk 2", "Talk 1"):
        await tick(page, title).check()
    await in_bar(page, "Move to").press("Enter")
    await expect(page.get_by_role("option", name="Course")).to_be_disabled()
    await assert_accessible(page)
    await page.keyboard.press("Enter")
    await expect(page.locator("#confirm h2")).to_have_text("Add 1 private video?")
    await confirm(page, "Add")
    await expect(toast).to_have_text("2 videos moved to “Members”.")
    await tick(page, "Talk 3").check()
    await in_bar(page, "Remove").click()
    await confirm(page, "Remove")
    await expect(page.locator("#overview")).to_contain_text("207 videos in Course")
    assert (members(site, "Members"), members(site, "Course")) == ([1, 2], list(range(210, 3, -1)))

    await page.goto("/admin/videos/talk-1")
    await page.get_by_role("button", name="Remove from Members").click()
    await expect(page.locator("#memberships li")).to_have_count(0)
    await page.get_by_role("button", name="Undo").click()
    await page.get_by_role("button", name="Add to a collection").click()
    await pick(page, "course")
    await expect(page.locator("#memberships li")).to_have_text(["Course", "Members"])
    assert (members(site, "Members"), members(site, "Course")[-1]) == ([1, 2], 1)


async def test_deleting_can_be_undone_until_the_trash_is_emptied(visit, site):
    add_talks(site, 27)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502)
    page = visitor.page
    toast = page.locator("#toasts")
    await page.goto("/admin")
    await in_row(page, 1, "Delete").dblclick()
    await expect(toast).to_contain_text("“Talk 1” is in the trash.")
    assert titles(site, TRASHED) == {"Talk 1"}
    async with routed(page, "**/restore", bad_gateway):
        await page.get_by_role("button", name="Undo").click()
        await expect(toast).to_contain_text("502")
    await page.keyboard.press("Control+z")
    await expect(toast).to_have_text("“Talk 1” is restored.")

    await tick(page, "Talk 1").check()
    await in_bar(page, "Select all 27").click()
    await expect(page.locator("#selection output")).to_contain_text("27 selected")
    site.api.post("/api/videos/talk-2/trash")  # From another tab, so Undo must leave it there.
    await in_bar(page, "Delete").click()
    await confirm(page, "Delete")
    await page.get_by_role("button", name="Undo").click()
    await expect(toast).to_have_text("26 videos restored.")
    assert titles(site, TRASHED) == {"Talk 2"}

    site.api.post("/api/bulk", json={"action": "trash", "ids": [f"talk-{n}" for n in range(3, 9)]})
    await page.get_by_role("link", name="Trash").click()
    await in_row(page, 2, "Restore").click()
    await tick(page, "Talk 3").check()
    await assert_accessible(page)
    await in_bar(page, "Restore").click()
    await expect(page.locator("tbody tr")).to_have_count(5)

    # What another tab restores while the question is open must not be deleted.
    await in_row(page, 4, "Delete for good").click()
    await expect(page.locator("#confirm")).to_be_visible()
    site.api.post("/api/videos/talk-4/restore")
    await confirm(page, "Delete for good")
    await expect(toast).to_contain_text("nothing was done")
    for title in ("Talk 5", "Talk 6"):
        await tick(page, title).check()
    await in_bar(page, "Delete for good").click()
    await expect(page.locator("#confirm")).to_be_visible()
    site.api.post("/api/videos/talk-5/restore")
    await confirm(page, "Delete for good")
    await expect(toast).to_have_text("1 video deleted for good.")

    # Nor may more go than was agreed.
    await page.get_by_role("button", name="Empty the trash").click()
    await expect(page.locator("#confirm[open] h2")).to_have_text("Delete 2 videos for good?")
    site.api.post("/api/videos/talk-9/trash")
    await confirm(page, "Empty the trash")
    await expect(toast).to_contain_text("nothing was done")
    await page.get_by_role("button", name="Empty the trash").click()
    await confirm(page, "Empty the trash")
    await expect(page.get_by_role("heading", name="The trash is empty")).to_be_visible()
    assert titles(site) == {f"Talk {n}" for n in range(1, 28) if not 6 <= n <= 9}


async def test_deleting_asks_first_if_an_upload_would_be_lost(visit, site):
    video_id, _ = add_completed(site, title="Old")
    metadata = f"replaces {b64encode(video_id.encode()).decode()}"
    headers = {"Tus-Resumable": "1.0.0", "Upload-Length": "4", "Upload-Metadata": metadata}
    site.api.post("/uploads", headers=headers).raise_for_status()
    page = (await visit(site, signed_in=True)).page
    await page.goto("/admin")
    await tick(page, "Old").check()
    for place in ("tbody", "#selection"):
        await page.locator(place).get_by_role("button", name="Delete").press("Enter")
        await expect(page.locator("#confirm[open]")).to_contain_text("This cancels the upload")
        await confirm(page, "Keep")
    assert titles(site, TRASHED) == set()
