"""Accessibility, as axe-core judges it."""

from tests.support.node import CLIENTS

RUN = "() => axe.run({ resultTypes: ['violations'], iframes: false, preload: false })"


async def assert_accessible(page):
    """The page, as it now stands, has no serious or critical finding."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((CLIENTS / "node_modules/axe-core/axe.min.js").read_text())
    findings = [
        (violation["id"], node["target"], node["failureSummary"])
        for violation in (await page.evaluate(RUN))["violations"]
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert not findings, findings
