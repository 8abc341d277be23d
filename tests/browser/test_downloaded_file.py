"""The MP4 of a real encode, as Chromium plays it and saves it."""

import pytest

from tests.support.clips import ffmpeg
from tests.support.mp4 import read_mp4
from tests.support.streams import beeping, numbered

pytestmark = pytest.mark.asyncio(loop_scope="module")

# The number that the frame on screen shows in binary.
NUMBER = """(video) => {
    const context = new OffscreenCanvas(128, 72).getContext("2d");
    context.drawImage(video, 0, 0);
    const bits = [...Array(16).keys()].filter((n) => context.getImageData(8 * n + 4, 36, 1, 1).data[0] > 128);
    return bits.reduce((sum, n) => sum + 2 ** n, 0);
}"""
SEEK = """(video, time) => new Promise((resolve) => {
    video.requestVideoFrameCallback(resolve);
    video.currentTime = time;
})"""


async def test_it_plays_seeks_to_the_frame_and_is_saved_under_its_title(site, visit, tmp_path):
    ffmpeg(
        f"{numbered(12)} {beeping(12)} -c:v libx264 -preset ultrafast -pix_fmt yuv422p", tmp_path / "a.mp4"
    )
    video_id = site.upload(tmp_path / "a.mp4", title="Week 1 / Grüße")
    site.api.patch(f"/api/videos/{video_id}", json={"downloadable": True}).raise_for_status()
    assert site.finished(video_id)["is_completed"]
    url = f"{site.url}/media/{video_id}/video.mp4"

    visitor = await visit(site)
    await visitor.open_other_site(f'<a href="{url}">Save</a><video crossorigin muted src="{url}"></video>')
    page, video = visitor.page, visitor.page.locator("video")
    await visitor.until("video.readyState >= 3")
    assert await visitor.video("[video.duration, video.seekable.start(0)]") == [12, 0]
    for frame in (212, 0, 51, 290):
        await video.evaluate(SEEK, (frame + 0.5) / 25)
        assert await video.evaluate(NUMBER) == frame
    await visitor.video("video.play()")
    await visitor.until("video.ended")
    assert await visitor.video("video.webkitAudioDecodedByteCount")

    async with page.expect_download() as saving:
        await page.get_by_role("link").click()
    saved = await saving.value
    assert saved.suggested_filename == "Week 1 Grüße.mp4"
    assert len(read_mp4((await saved.path()).read_bytes()).tracks[0].samples) == 300
