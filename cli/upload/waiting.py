"""Following a video until it has completed or failed."""

import time

from cli.upload.report import Report
from cli.upload.server import Failure, Server
from cli.upload.terminal import status_bar

POLL_SECONDS = 0.5


def await_video(server: Server, report: Report) -> None:
    # Only the full description says which replacement a status is of.
    address = f"/api/videos/{report.video_id}{'' if report.source_id else '/status'}"
    with report.catching(), status_bar() as show:
        delay = 0.0
        while report.status not in ("completed", "failed"):
            time.sleep(delay)
            report.note(status := server.json("GET", address))
            if status.get("is_trashed"):
                raise Failure("The video has been put in the trash.")
            if report.status != "failed":  # Which is told already.
                show(f"{report.path}: {status['message']}", status["progress"])
            delay = POLL_SECONDS
    for warning in report.warnings:
        report.warn(warning)
