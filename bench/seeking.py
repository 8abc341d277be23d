"""From a seek to a part that is not yet encoded until it plays in Chromium."""

import random
import shutil
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import Browser, sync_playwright

from bench.playback import FLAGS, WINDOW
from bench.product import Product, running
from bench.report import table, videos

SEEK = """async ([to, seconds]) => {
  const video = document.querySelector("video");
  document.body.style.visibility = "hidden";
  const after = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  while (!video.currentTime) await after(0.05);
  const start = performance.now();
  video.currentTime = to;
  while (video.seeking || video.currentTime <= to) await after(0.01);
  const wait = (performance.now() - start) / 1000;
  let stalls = 0;
  video.addEventListener("waiting", () => stalls++, { signal: AbortSignal.timeout(seconds * 1000) });
  await after(seconds);
  return { wait, stalls, height: video.videoHeight };
}"""


@click.command()
@videos
@click.option("--seeks", default=20, show_default=True)
@click.option("--watch", default=6.0, show_default=True, help="Seconds to watch for stalls after each.")
@click.option("--seed", default=1, show_default=True)
def seeking(videos: tuple[Path, ...], seeks: int, watch: float, seed: int) -> None:
    """Seek to random moments of each of VIDEOS, which should be long, while it is encoded.

    The time runs until the picture moves. A moment whose segment has any rung stored is passed over.
    """
    with running() as product, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        headings = ["Clip", "Median", "Worst", "Stalls after", "Median height"]
        table(
            headings, (_row(product, browser, video, seeks, watch, random.Random(seed)) for video in videos)
        )


def _row(
    product: Product, browser: Browser, source: Path, seeks: int, watch: float, dice: random.Random
) -> list[object]:
    upload, seen = product.upload(source), list[dict[str, float]]()
    product.preview_url(upload)
    plan = product.plan(upload)
    is_begun = "SELECT 1 FROM segments WHERE rendition NOT LIKE 'audio%' AND number = ?"
    with browser.new_page(viewport=WINDOW) as page:
        page.goto(str(product.api.base_url.join(f"/watch/{upload.id}")))
        while len(seen) < seeks and not product.status(upload).is_completed:
            to = dice.uniform(0, plan.duration - 2 * watch)
            if not product.sql(is_begun, plan.segment_at(to * plan.rate)):
                seen.append(page.evaluate(SEEK, [to, watch]))
    product.delete(upload)
    waits, stalls, heights = ([each[name] for each in seen] for name in ("wait", "stalls", "height"))
    return [source.stem, f"{median(waits):.1f} s", f"{max(waits):.1f} s", sum(stalls), median(heights)]


if __name__ == "__main__":
    seeking()
