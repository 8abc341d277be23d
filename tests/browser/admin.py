"""Steps that the tests of the admin pages share."""

from contextlib import asynccontextmanager


def add_talks(site, count):
    """Failed videos, listed from "Talk 1" down."""
    site.sql(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %s) "
        "INSERT INTO videos (id, title, processing_status, created_at) "
        "SELECT 'talk-' || n, 'Talk ' || n, 'failed', datetime('2020-01-01', -n || ' minutes') FROM numbers",
        count,
    )


def titles(site, condition="TRUE"):
    return {title for (title,) in site.sql(f"SELECT title FROM videos WHERE {condition}")}


def tick(page, title):
    return page.get_by_label(f"Select {title}", exact=True)


def in_bar(page, name):
    return page.locator("#selection").get_by_role("button", name=name)


async def confirm(page, verb):
    await page.locator("#confirm").get_by_role("button", name=verb).click()


async def set_visibility(page, visibility):
    """Of the ticked videos."""
    await page.get_by_label("Set visibility").select_option(visibility)
    await page.get_by_role("button", name="Apply").click()


async def catch_up(page):
    """Come back to the tab, which makes the page ask the server without waiting for its next turn."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@asynccontextmanager
async def routed(page, url, handler):
    await page.route(url, handler)
    yield
    await page.unroute(url, handler)


def bad_gateway(route):
    return route.fulfill(status=502, body="<h1>Bad Gateway</h1>", content_type="text/html")
