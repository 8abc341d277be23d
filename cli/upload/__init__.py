"""`onereel upload`, which imports files to any Onereel server over HTTP."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import httpx
import msgspec
from click.core import ParameterSource

from cli.upload.collecting import folder_collections, named_collection
from cli.upload.finding import FoundFile, find
from cli.upload.importing import Options, import_file
from cli.upload.replacing import follow_with_captions, replace_file
from cli.upload.report import Report
from cli.upload.sending import Sender
from cli.upload.server import Server, Unreachable
from cli.upload.terminal import printable, say
from cli.upload.waiting import await_video
from config import Settings
from media.captions.sidecars import UNDETERMINED, language_tag

# The last request of an upload is answered only when storage has joined its parts.
TIMEOUT = httpx.Timeout(60, connect=10, read=180)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--url", envvar="ONEREEL_URL", show_envvar=True, help="By default, the server on this machine.")
@click.option("--token", envvar="ONEREEL_TOKEN", show_envvar=True, help="An API token; needed with --url.")
@click.option(
    "--visibility",
    type=click.Choice(["private", "unlisted", "public"]),
    default="unlisted",
    show_default=True,
)
@click.option("--collection", "collection_id", metavar="ID", help="Put every video into this collection.")
@click.option("--no-collection", is_flag=True, help="Do not make a collection of each folder.")
@click.option("--replace", "video_id", metavar="ID", help="Make one file this video's new source.")
@click.option("--language", default=UNDETERMINED, help="Of caption files whose names give none, such as en.")
@click.option("--replace-captions", is_flag=True, help="Even those that were changed on the server.")
@click.option("--wait", is_flag=True, help="Stay until every video has completed or failed.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array with an object for each file.")
def upload(
    paths: tuple[Path, ...],
    url: str | None,
    token: str | None,
    visibility: str,
    collection_id: str | None,
    no_collection: bool,
    video_id: str | None,
    language: str,
    replace_captions: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Import files and folders, with the caption files beside them, and print each video's link.

    Each folder becomes a collection. Run again, it resumes what was cut short, skips what is already there,
    and sends corrected captions.
    """
    if video_id is not None:
        _check_replacement(video_id, paths)
    if collection_id is not None:
        _check_collection(collection_id, is_alone=not (no_collection or video_id))
    files = _find(paths, language)
    if video_id and replace_captions and files[0].captions:
        wait = True  # They would not suit the file that plays until then.
    reports = [Report(path=click.format_filename(found.path)) for found in files]
    try:
        with _connection(url, token) as server:
            server.greet()
            named = named_collection(server, collection_id) if collection_id else None
            by_folder = {} if named or no_collection else folder_collections(server, files, visibility)
            sender = Sender(server)
            captioned: dict[str | None, set[str]] = {}
            for number, (found, report) in enumerate(zip(files, reports, strict=True), 1):
                if video_id:
                    replace_file(sender, found.path, video_id, report)
                else:
                    options = Options(visibility, replace_captions, named or by_folder.get(found.folder))
                    import_file(sender, found, options, report, captioned, f"{number}/{len(files)}")
                if report.action == "skipped":
                    say(f"{report.path}: already there, as {report.visibility}.")
                if report.watch_url and not as_json:
                    click.echo(f"{report.watch_url}\t{printable(report.path)}")
            for report in reports:
                if wait and report.watch_url:
                    await_video(server, report)
            if video_id:
                follow_with_captions(server, files[0], reports[0], is_wanted=replace_captions)
    except Unreachable as error:
        for report in reports:
            if not report.watch_url:
                report.errors.append(str(error))
        raise click.ClickException(printable(str(error))) from error
    finally:
        if as_json:
            click.echo(msgspec.json.format(msgspec.json.encode(reports)))
    if failures := sum(bool(report.errors) for report in reports):
        raise click.ClickException(f"{failures} of {len(reports)} files had errors.")


def _check_replacement(video_id: str, paths: tuple[Path, ...]) -> None:
    if not re.fullmatch(r"[\w-]+", video_id):
        raise click.UsageError("--replace takes a video's ID, which is the last part of its link.")
    if len(paths) != 1 or paths[0].is_dir():
        raise click.UsageError("--replace takes exactly one file.")
    if click.get_current_context().get_parameter_source("visibility") is not ParameterSource.DEFAULT:
        raise click.UsageError("A video keeps its visibility when it is replaced. Leave out --visibility.")


def _check_collection(collection_id: str, *, is_alone: bool) -> None:
    if not re.fullmatch(r"[\w-]+", collection_id):
        raise click.UsageError("--collection takes a collection's ID, which is the last part of its link.")
    if not is_alone:
        raise click.UsageError("--collection goes with neither --no-collection nor --replace.")


def _find(paths: tuple[Path, ...], language: str) -> list[FoundFile]:
    if not (tag := language_tag(language)):
        raise click.UsageError("--language takes a language tag, such as en, de or pt-BR.")
    try:
        files, passed_over = find(paths, tag)
    except OSError as error:
        raise click.ClickException(f"Cannot read {error.filename}: {error.strerror}.") from error
    for path in passed_over:
        say(f"{click.format_filename(path)}: passed over. By its name it is no video, nor one's captions.")
    if not files:
        raise click.ClickException("There is no video or audio file to import.")
    return files


@contextmanager
def _connection(url: str | None, token: str | None) -> Iterator[Server]:
    if url and not url.startswith(("http://", "https://")):
        raise click.UsageError("The server's address must start with https:// or http://.")
    if url and not token:
        raise click.UsageError("Give --token or ONEREEL_TOKEN. `onereel token` on the server makes one.")
    with ExitStack() as stack:
        token = (token or stack.enter_context(_borrowed_token())).strip()
        if not (token.isascii() and token.isprintable() and token):
            raise click.UsageError("That is not an API token.")
        try:
            http = httpx.Client(
                base_url=url or _local_url(),
                headers={"Authorization": f"Bearer {token}"},
                timeout=TIMEOUT,
                trust_env=bool(url),  # The way to this machine is never through HTTP_PROXY.
            )
        except httpx.InvalidURL as error:
            raise click.UsageError(f"The server's address is not valid: {error}.") from error
        yield Server(stack.enter_context(http), say)


def _local_url() -> httpx.URL:
    settings = Settings.from_env(os.environ)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return httpx.URL(scheme="http", host=host, port=settings.port)


@contextmanager
def _borrowed_token() -> Iterator[str]:
    """Whoever can open the server's database needs no token of their own. This one lasts for one run."""
    from cli.startup import open_existing
    from models.access import issue_token
    from models.database import db

    try:
        open_existing()
    except click.ClickException as error:
        raise click.ClickException(f"{error.message} For a server elsewhere, give --url.") from error
    with db.connection_context():
        row, secret = issue_token("onereel upload, while it runs")
    try:
        yield secret
    finally:
        with db.connection_context():
            row.delete_instance()
