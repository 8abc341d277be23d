"""Steps that the tests of the admin pages share."""

from contextlib import asynccontextmanager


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
