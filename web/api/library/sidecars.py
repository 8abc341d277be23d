"""Caption files that were found beside a video. Nobody chose them one by one, so they are screened."""

from typing import Annotated

from msgspec import Meta, Struct

from media.captions.code_pages import CODE_PAGES
from media.captions.parsing import MAX_BYTES, Captions, caption_language, read_captions
from media.captions.telemetry import cue_texts, is_telemetry
from models.library.sidecars import Outcome, take_sidecar
from web.api.library.attachments import refusing
from web.api.operations import Input
from web.auth.viewing import NO_SUCH_VIDEO, existing
from web.errors import ApiError, Problem, or_404

MAX_BODY = 32 * 2**20  # A drone logs every frame, so its file may be far larger than any captions.

WARNINGS = {
    Outcome.CONFLICT: "This language's captions were changed or removed on the server, and stay so.",
    Outcome.TELEMETRY: "It holds machine data, such as a GPS position, so it is not shown as captions.",
}


class SidecarOptions(Input, frozen=True):
    replace: Annotated[bool, Meta(description="Also replace captions that came from elsewhere")] = False


class SidecarResult(Struct, frozen=True):
    outcome: Outcome
    warning: str | None


def put_sidecar(video_id: str, language: str, query: SidecarOptions, body: bytes) -> SidecarResult:
    """Take captions from a file beside the video, unless it is telemetry or would undo a correction."""
    existing(video_id)
    with refusing(Problem.INVALID):
        tag, label = caption_language(language)
    if not (captions := _unless_telemetry(body)):
        return SidecarResult(Outcome.TELEMETRY, WARNINGS[Outcome.TELEMETRY])
    outcome = or_404(take_sidecar(video_id, tag, label, captions.vtt, replace=query.replace), NO_SUCH_VIDEO)
    if outcome in (Outcome.ADDED, Outcome.REPLACED) and (guess := CODE_PAGES.get(captions.encoding)):
        cue = " ".join(captions.first_cues[0].split())
        advice = "If that looks wrong, add the file on the video’s page, and choose its encoding."
        return SidecarResult(outcome, f"It was added, and read as {guess}: “{cue}”. {advice}")
    return SidecarResult(outcome, WARNINGS.get(outcome))


def _unless_telemetry(file: bytes) -> Captions | None:
    """Judged as it lies, since a log may be unreadable as captions, and again as it would be shown."""
    if is_telemetry(cue_texts(file[:MAX_BYTES].decode(errors="replace"))):
        return None
    if len(file) > MAX_BYTES:
        raise ApiError(
            Problem.TOO_LARGE, f"The file is over the limit of {MAX_BYTES // 2**20} MiB for captions."
        )
    with refusing(Problem.UNREADABLE_FILE):
        captions = read_captions(file)
    return None if is_telemetry(cue_texts(captions.vtt)) else captions
