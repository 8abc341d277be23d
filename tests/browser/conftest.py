"""Real Chromium, for tests that fail on any console error and on any request to another host."""

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.support.browser import Visitor, launch


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright, await launch(playwright) as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, make_site):
    """`await visit(site)` gives a visitor with a browser profile of its own.

    It asks for `make_site` so that a test's pages close before its site does.
    """
    visitors = []

    async def visit(site, *, signed_in=False, **options):
        visitors.append(visitor := await Visitor.arrive(browser, site, **options))
        if signed_in:
            await visitor.sign_in()
        return visitor

    yield visit
    for visitor in visitors:
        await visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site("sqlite", ONEREEL_RUNGS="360,240,144")
    site.start("web")
    site.start("worker")
    return site
