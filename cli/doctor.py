"""`onereel doctor`: what is wrong with an install, and how to mend it. It changes nothing."""

import shutil
from collections.abc import Iterator
from typing import Literal

import click
import msgspec
from redis import RedisError
from rich.filesize import decimal

from cli.startup import open_existing, public
from cli.storage_audit import audit_storage
from media.ffmpeg.capabilities import check_ffmpeg
from models.database import DATABASE_AWAY, db
from models.queue.state import QueueState
from models.schema import runner
from runtime.disk import shortage
from runtime.services import Services
from storage.base import StorageError, Unmarked

COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}
SHOWN = 20
START = "Start `onereel run`, or `onereel worker` beside `onereel web`. If it is started, read its log."
LOST = "If the store is lost for good, `onereel init-storage` goes on with what is there."


class Finding(msgspec.Struct, frozen=True):
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    text: str
    remedy: str = ""
    items: list[str] = []


@click.command()
@click.option("--read", "reads", is_flag=True, help="Also read every file through, as a backup does.")
def doctor(reads: bool) -> None:
    """Check FFmpeg, the database, Redis, storage, files, disk and the worker."""
    verdicts = set()
    for finding in _examine(reads):
        verdict = click.style(f"{finding.verdict:<4}", fg=COLOURS[finding.verdict])
        click.echo(f"{verdict}  {finding.subject:<8}  {finding.text}")
        items = finding.items
        if finding.verdict == "note" and items[SHOWN:]:
            items = [*items[:SHOWN], f"and {len(items) - SHOWN:,} more"]
        for line in filter(None, [*(f"  {item}" for item in items), finding.remedy]):
            click.echo(f"{'':16}{line}")
        verdicts.add(finding.verdict)
    if "FAIL" in verdicts:
        raise SystemExit(1)


def _examine(reads: bool) -> Iterator[Finding]:
    yield _ffmpeg()
    try:
        site = open_existing()
        yield (database := _database(site))
        yield from (_redis(site), _disk(site))
        if database.verdict == "ok":
            yield from (storage := _storage(site), _worker())
            if storage.verdict == "ok":
                yield from _files(site, reads)
    except (click.ClickException, *DATABASE_AWAY) as error:
        yield Finding("FAIL", "Database", str(error).splitlines()[0], "The other checks need it.")
    except StorageError as error:
        yield Finding("FAIL", "Files", str(error), "Let this user or key list all of storage.")


def _ffmpeg() -> Finding:
    if problems := check_ffmpeg():
        return Finding("FAIL", "FFmpeg", "It cannot do all that Onereel asks of it:", items=problems)
    return Finding("ok", "FFmpeg", f"{shutil.which('ffmpeg')} can do all that Onereel asks of it.")


def _database(site: Services) -> Finding:
    with db.connection_context():
        if pending := [migration.name for migration in runner(db.obj).status() if not migration.applied]:
            remedy = "Restart the server, which migrates it. The rest can be checked after that."
            return Finding(
                "FAIL", "Database", f"It is older than this Onereel: it lacks {pending[0]}.", remedy
            )
    return Finding("ok", "Database", f"{public(site.settings.database)} is up to date.")


def _redis(site: Services) -> Finding:
    url = site.settings.redis_url
    name = public(url) if url else "The private server"
    try:
        site.redis.set("onereel:doctor", "", px=1000)  # A full or read-only server still answers a ping.
    except RedisError as error:
        if url:
            remedy = "Start Redis, or correct REDIS_URL. It holds nothing that needs restoring."
            return Finding("FAIL", "Redis", f"{name} cannot be written to: {error}", remedy)
        remedy = "Start `onereel run`. If the server has a REDIS_URL, set the same one here."
        return Finding("FAIL", "Redis", f"{name} is not running.", remedy)
    return Finding("ok", "Redis", f"{name} can be written to.")


def _storage(site: Services) -> Finding:
    if site.settings.s3_bucket:
        remedy = "Check S3_BUCKET and the AWS_* settings, and that the key may read, write, list and delete."
    else:
        remedy = "Check ONEREEL_DATA_DIR, that its volume is mounted, and that this user may write there."
        if not site.settings.data_dir.is_dir():
            return Finding("FAIL", "Storage", f"{site.settings.data_dir} does not exist.", remedy)
    try:
        site.storage.check()
    except Unmarked as error:
        return Finding("FAIL", "Storage", str(error), f"{remedy} {LOST}")
    except StorageError as error:
        return Finding("FAIL", "Storage", str(error), remedy)
    return Finding("ok", "Storage", f"Files can be stored in {site.storage.description}.")


def _disk(site: Services) -> Finding:
    data_dir = site.settings.data_dir
    if not data_dir.is_dir():
        return Finding("note", "Disk", f"{data_dir} does not exist.", "Run this where the server runs.")
    free = f"{decimal(shutil.disk_usage(data_dir).free)} free in {data_dir}."
    if reason := shortage(site.settings, 0):
        remedy = "Delete videos or enlarge the disk. The queue goes on by itself."
        return Finding("FAIL", "Disk", f"{free} {reason}", remedy)
    return Finding("ok", "Disk", free)


def _worker() -> Finding:
    with db.connection_context():
        state = QueueState.read()
    if not state.worker_is_alive:
        return Finding("FAIL", "Worker", "None is alive, so no video is processed.", START)
    if state.hold_reason:
        remedy = "Mend that on the worker's machine. The queue goes on by itself."
        return Finding("FAIL", "Worker", f"It holds the queue. {state.hold_reason}", remedy)
    if state.is_paused:
        return Finding("note", "Worker", "It is alive, and the queue is paused.", "Resume it at /admin.")
    return Finding("ok", "Worker", "It is alive.")


def _files(site: Services, reads: bool) -> list[Finding]:
    audit = audit_storage(site.storage, reads)
    findings = [
        Finding("FAIL", "Files", part.complaint, part.remedy, videos) for part, videos in audit.damage.items()
    ]
    if audit.unknown:
        text = f"The database does not know these in {site.storage.description}:"
        remedy = "Onereel never removes them. If this is the right database, you may."
        unknown = [f"{name} ({decimal(size)})" for name, size in sorted(audit.unknown.items())]
        findings.append(Finding("note", "Files", text, remedy, unknown))
    return findings or [Finding("ok", "Files", "None is missing, and none is unknown.")]
