"""What the headers of a tus request mean. Each function gives a value or refuses with the reason."""

import re
import unicodedata
from base64 import b64decode
from collections.abc import Mapping
from pathlib import PurePosixPath

import msgspec

from models.videos import Visibility
from web.errors import Problem, Refusal

VERSION = "1.0.0"
EXTENSIONS = "creation,creation-with-upload,creation-defer-length,expiration,checksum,termination"
ALGORITHMS = ("sha1", "sha256", "md5")
CONTENT_TYPE = "application/offset+octet-stream"

MAX_METADATA = 32 * 1024
MAX_NAME = 300
MAX_DESCRIPTION = 10_000

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LINE_BREAKS = re.compile(r"[\t\n\u2028\u2029]+")

Headers = Mapping[str, str]


class Checksum(msgspec.Struct, frozen=True):
    algorithm: str
    digest: bytes


def require_version(headers: Headers) -> None:
    if headers.get("Tus-Resumable") != VERSION:
        raise Refusal(Problem.UNSUPPORTED_VERSION, headers={"Tus-Version": VERSION})


def has_upload_type(headers: Headers) -> bool:
    return headers.get("Content-Type", "").partition(";")[0].strip().lower() == CONTENT_TYPE


def number(headers: Headers, name: str) -> int | None:
    text = headers.get(name)
    if text is not None and not re.fullmatch(r"[0-9]{1,30}", text):
        raise Refusal(Problem.INVALID, f"{name} must be a whole number of bytes.")
    return None if text is None else int(text)


def length_at_creation(headers: Headers) -> int | None:
    length = number(headers, "Upload-Length")
    if headers.get("Upload-Defer-Length") != ("1" if length is None else None):
        raise Refusal(Problem.INVALID, "Send either Upload-Length or `Upload-Defer-Length: 1`.")
    return length


def checksum(headers: Headers) -> Checksum | None:
    if (text := headers.get("Upload-Checksum")) is None:
        return None
    algorithm, _, encoded = text.partition(" ")
    if algorithm not in ALGORITHMS:
        raise Refusal(Problem.INVALID, f"Upload-Checksum must use one of {', '.join(ALGORITHMS)}.")
    return Checksum(algorithm, _decode(encoded, "Upload-Checksum"))


def metadata(header: str) -> dict[str, bytes]:
    if len(header) > MAX_METADATA:
        raise Refusal(Problem.INVALID, f"Upload-Metadata is over the limit of {MAX_METADATA // 1024} KiB.")
    if not header.isprintable():
        raise Refusal(Problem.INVALID, "Upload-Metadata holds control characters.")
    pairs = [pair.strip().partition(" ") for pair in header.split(",") if pair.strip()]
    values = {key: _decode(encoded, "Upload-Metadata") for key, _, encoded in pairs}
    if len(values) < len(pairs):
        raise Refusal(Problem.INVALID, "Upload-Metadata names a key twice.")
    return values


def video_details(header: str) -> dict[str, str | None]:
    """The columns of the video that an upload with this metadata becomes."""
    texts = {
        key: _CONTROLS.sub("", value.decode(errors="replace")) for key, value in metadata(header).items()
    }

    def line(key: str) -> str:
        return _LINE_BREAKS.sub(" ", texts.get(key, "")).strip()

    visibility = line("visibility") or Visibility.UNLISTED
    if visibility not in list(Visibility):  # A misspelt `private` must not publish anything.
        raise Refusal(Problem.INVALID, f"The visibility must be one of {', '.join(Visibility)}.")
    file = PurePosixPath(line("filename").replace("\\", "/"))
    # macOS keeps a name's accents apart from their letters, and a search as it is typed would not find them.
    stem = unicodedata.normalize("NFC", file.stem.strip())
    return {
        "title": (line("title") or stem or "Untitled")[:MAX_NAME],
        "filename": file.name[-MAX_NAME:],
        "description": texts.get("description", "").strip()[:MAX_DESCRIPTION],
        "visibility": visibility,
        "import_key": line("import_key")[:MAX_NAME] or None,
    }


def _decode(encoded: str, header: str) -> bytes:
    try:
        return b64decode(encoded, validate=True)
    except ValueError:
        raise Refusal(Problem.INVALID, f"{header} holds a value that is not Base64.") from None
