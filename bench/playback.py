"""From a video's turn in the queue until it plays in Chromium, and whether it stalls after."""

import shutil
from pathlib import Path

import click
from playwright.sync_api import Browser, ViewportSize, sync_playwright

from bench.product import Product, running
from bench.report import table, videos

WINDOW: ViewportSize = {"width": 1280, "height": 720}
FLAGS = ["--disable-gpu", "--disable-quic", "--autoplay-policy=no-user-gesture-required"]
WATCH = """async (seconds) => {
  const video = document.querySelector("video");
  document.body.style.visibility = "hidden"; // It is still decoded, but drawing it would slow the encode.
  const next = (name) => new Promise((resolve) => video.addEventListener(name, resolve, { once: true }));
  const after = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  if (!(await Promise.race([next("playing"), after(300)]))) throw new Error("It never began to play.");
  const playingAt = Date.now();
  const [from, heights] = [video.currentTime, new Set()];
  let stalls = 0;
  video.addEventListener("timeupdate", () => heights.add(video.videoHeight));
  video.addEventListener("waiting", () => stalls++);
  await Promise.race([next("ended"), after(seconds)]);
  const watched = (Date.now() - playingAt) / 1000;
  const lost = Math.max(0, watched - video.currentTime + from);
  return { playing_at: playingAt / 1000, watched, stalls, lost, heights: [...heights] };
}"""


@click.command()
@videos
@click.option("--watch", default=30.0, show_default=True, help="Seconds to go on watching for stalls.")
@click.option("--at", default=0, show_default=True, help="The second to open it at.")
def playback(videos: tuple[Path, ...], watch: float, at: int) -> None:
    """Open the watch page of each of VIDEOS while it waits in a paused queue, then let the queue go.

    The time runs from the worker's claim to the player's `playing` event, and differs by up to a second
    between runs. The browser shares the cores, and decodes the picture but does not draw it. Stalls are
    `waiting` events, and the time lost is how far the picture has fallen behind the clock.
    """
    with running() as product, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        headings = [
            "Clip",
            "Top rung",
            "Turn to playing",
            "Watched for",
            "Waits after",
            "Time lost",
            "Heights",
        ]
        table(headings, (_row(product, browser, video, watch, at) for video in videos))


def _row(product: Product, browser: Browser, source: Path, watch: float, at: int) -> list[object]:
    with browser.new_page(viewport=WINDOW) as page:
        with product.paused():
            upload = product.upload(source)
            page.goto(str(product.api.base_url.join(f"/watch/{upload.id}?t={at}")))
            page.evaluate(f"void (window.watching = ({WATCH})({watch}))")
        seen = page.evaluate("window.watching")
    delay = seen["playing_at"] - product.started_at(upload)
    is_copied = product.plan(upload).rungs[0].passthrough
    product.delete(upload)
    return [
        source.stem,
        "copied" if is_copied else "encoded",
        f"{delay:.1f} s",
        f"{seen['watched']:.0f} s",
        seen["stalls"],
        f"{seen['lost']:.1f} s",
        ", ".join(map(str, seen["heights"])),
    ]


if __name__ == "__main__":
    playback()
