"""Following a video until it has completed or failed."""

import time

from cli.upload.report import Report
from cli.upload.server import Server
from cli.upload.terminal import status_bar

POLL_SECONDS = 0.5


def await_video(server: Server, report: Report) -> None:
    with report.catching(), status_bar() as show:
        delay = 0.0
        while report.status not in ("completed", "failed"):
            time.sleep(delay)
            report.note(status := server.json("GET", f"/api/videos/{report.video_id}/status"))
            show(f"{report.path}: {status['message']}", status["progress"])
            delay = POLL_SECONDS
        if report.source_id and report.status == "completed":
            video = server.json("GET", f"/api/videos/{report.video_id}")
            if video["current_source"]["id"] != report.source_id:
                report.fail("The replacement was cancelled, or a later one took its place.")
    for warning in report.warnings:
        report.warn(warning)
