"""What the headers of a tus request mean. Each function gives a value or refuses with the reason."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

import msgspec

from media.filenames import as_title, stem
from models.videos import MAX_DESCRIPTION, Visibility
from web.errors import ApiError, Problem

VERSION = "1.0.0"
EXTENSIONS = "creation,creation-with-upload,creation-defer-length,expiration,checksum,termination"
ALGORITHMS = ("sha1", "sha256", "md5")
CONTENT_TYPE = "application/offset+octet-stream"

MAX_METADATA = 32 * 1024
MAX_ECHO = 3 * 1024  # By default nginx takes 4 KiB for a response's whole head, and answers 502 to more.
MAX_NAME = 300
MAX_PATH = 1000

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BIDI_CONTROLS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")  # They would reverse the text around a name.
_LINE_BREAKS = re.compile(r"[\t\n\u2028\u2029]+")

Headers = Mapping[str, str]


class Checksum(msgspec.Struct, frozen=True):
    algorithm: str
    digest: bytes


def require_version(headers: Headers) -> None:
    if headers.get("Tus-Resumable") != VERSION:
        raise ApiError(Problem.UNSUPPORTED_VERSION, headers={"Tus-Version": VERSION})


def refuse_concatenation(headers: Headers) -> None:
    """If it were ignored, each part would become a video, with none of the whole file's metadata."""
    if "Upload-Concat" in headers:
        message = "Upload-Concat is not supported. Send the file as one upload, without `parallelUploads`."
        raise ApiError(Problem.INVALID, message)


def has_upload_type(headers: Headers) -> bool:
    return headers.get("Content-Type", "").partition(";")[0].strip().lower() == CONTENT_TYPE


def number(headers: Headers, name: str) -> int | None:
    text = headers.get(name)
    if text is not None and not re.fullmatch(r"[0-9]{1,30}", text):
        raise ApiError(Problem.INVALID, f"{name} must be a whole number of bytes.")
    return None if text is None else int(text)


def length_at_creation(headers: Headers) -> int | None:
    length = number(headers, "Upload-Length")
    if headers.get("Upload-Defer-Length") != ("1" if length is None else None):
        raise ApiError(Problem.INVALID, "Send either Upload-Length or `Upload-Defer-Length: 1`.")
    return length


def checksum(headers: Headers) -> Checksum | None:
    if (text := headers.get("Upload-Checksum")) is None:
        return None
    algorithm, _, encoded = text.partition(" ")
    if algorithm not in ALGORITHMS:
        raise ApiError(Problem.INVALID, f"Upload-Checksum must use one of {', '.join(ALGORITHMS)}.")
    return Checksum(algorithm, _decode(encoded, "Upload-Checksum"))


def metadata(header: str) -> dict[str, bytes]:
    if len(header) > MAX_METADATA:
        raise ApiError(Problem.INVALID, f"Upload-Metadata is over the limit of {MAX_METADATA // 1024} KiB.")
    if not header.isprintable():
        raise ApiError(Problem.INVALID, "Upload-Metadata holds control characters.")
    pairs = [pair.strip().partition(" ") for pair in header.split(",") if pair.strip()]
    values = {key: _decode(encoded, "Upload-Metadata") for key, _, encoded in pairs}
    if len(values) < len(pairs):
        raise ApiError(Problem.INVALID, "Upload-Metadata names a key twice.")
    return values


def metadata_echo(header: str) -> str:
    """The header as it was sent, less as many of its longest pairs as keep it from fitting."""
    pairs, size = header.split(","), len(header)
    for index in sorted(range(len(pairs)), key=lambda index: -len(pairs[index])):
        if size > MAX_ECHO:
            size -= len(pairs[index]) + 1
            pairs[index] = ""
    return ",".join(filter(None, pairs))


def video_details(header: str) -> dict[str, str | None]:
    """The columns of the video that an upload with this metadata becomes."""
    texts = defaultdict(str, {key: value.decode(errors="replace") for key, value in metadata(header).items()})
    visibility = _line(texts["visibility"]) or Visibility.UNLISTED
    if visibility not in list(Visibility):  # A misspelt `private` must not publish anything.
        raise ApiError(Problem.INVALID, f"The visibility must be one of {', '.join(Visibility)}.")
    name = filename(texts["filename"])
    return {
        "title": as_title(_line(texts["title"])) or as_title(stem(name)) or "Untitled",
        "filename": name,
        "description": _CONTROLS.sub("", texts["description"]).strip()[:MAX_DESCRIPTION],
        "visibility": visibility,
        "import_key": _line(texts["import_key"])[:MAX_NAME] or None,
    }


def replaced_video_id(header: str) -> str | None:
    return _value(header, "replaces") or None


def destination(header: str) -> tuple[str | None, str | None]:
    """The ID of the collection to join, and the file's path."""
    return _value(header, "collection") or None, folder_path(_value(header, "path"))


def folder_path(path: str) -> str | None:
    """As a collection keeps it. A file that came in no folder has none."""
    return _line(path)[:MAX_PATH] if "/" in path else None


def filename(path: str) -> str:
    """As a video keeps it."""
    return PurePosixPath(_BIDI_CONTROLS.sub("", _line(path)).replace("\\", "/")).name[-MAX_NAME:]


def _value(header: str, key: str) -> str:
    return _line(metadata(header).get(key, b"").decode(errors="replace"))


def _line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", _CONTROLS.sub("", text)).strip()


def _decode(encoded: str, header: str) -> bytes:
    try:
        return b64decode(encoded, validate=True)
    except ValueError:
        raise ApiError(Problem.INVALID, f"{header} holds a value that is not Base64.") from None
