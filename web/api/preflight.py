"""What to do with a set of files, told from their names and sizes before any is sent."""

from collections import defaultdict
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Annotated

from msgspec import Meta, Struct

from media.captions.sidecars import UNDETERMINED, match_captions, owned_captions
from media.filenames import as_title, is_captions, is_hidden, is_media, titles
from models.database import db
from models.library import folders, members
from models.library.collections import Collection, Member
from models.videos import KEPT, Video
from web.api.operations import Input, text
from web.errors import ApiError, Problem
from web.tus import admission, joining, protocol

MAX_FILES = 10_000
MAX_BODY = 2 * 2**20


class ChosenFile(Input, frozen=True):
    path: Annotated[str, text(1000, min_length=1), Meta(description="A name, or a path from a chosen folder")]
    size: Annotated[int, Meta(ge=0, le=2**53)]


class ChosenFiles(Input, frozen=True):
    files: list[ChosenFile]


class Duplicate(Struct, frozen=True):
    id: str
    title: str
    collection_ids: list[str]


class Candidate(Struct, frozen=True):
    file: int
    title: str
    captions: dict[str, int]  # By language.
    duplicate: Duplicate | None  # The newest video from a file of this name and size.
    refusal: str | None


class Folder(Struct, frozen=True):
    """One that was chosen, with all its subfolders, as the collection that it would become."""

    name: str
    title: str
    import_key: str
    collection: str | None  # The ID of the one that was made from it before.
    refusal: str | None


class Preflight(Struct, frozen=True):
    """A file is given by its index in the request. Hidden files of a folder are in none of the lists."""

    videos: list[Candidate]
    unmatched_captions: list[int]
    skipped: list[int]
    folders: list[Folder]


def preflight_uploads(body: ChosenFiles) -> Preflight:
    """Sort files into videos, in natural order, and their captions. Nothing is stored."""
    if len(body.files) > MAX_FILES:
        raise ApiError(Problem.INVALID, f"These are over {MAX_FILES:,} files. Choose fewer at a time.")
    paths = _visible_paths(body.files)
    videos = {index: path for index, path in paths.items() if _is_video(path)}
    captions, unmatched = _sort_captions(paths, videos)
    duplicates = _videos_by_file({body.files[index].size for index in videos})
    candidates = []
    for (index, path), title in zip(videos.items(), titles(list(videos.values())), strict=True):
        size = body.files[index].size
        duplicate = duplicates.get((protocol.filename(path.name), size))
        candidates.append(Candidate(index, title, captions.get(path, {}), duplicate, _refusal(size)))
    used = {*videos, *unmatched, *(index for own in captions.values() for index in own.values())}
    skipped = [index for index in paths if index not in used]
    return Preflight(candidates, unmatched, skipped, _folders(videos, body.files))


def _folders(videos: dict[int, PurePosixPath], files: list[ChosenFile]) -> list[Folder]:
    sizes: dict[str, dict[str, int]] = defaultdict(dict)
    for index, path in videos.items():
        if kept := protocol.folder_path(files[index].path):
            sizes[path.parts[0]][kept] = files[index].size
    return [_folder(name, own) for name, own in sizes.items()]


def _folder(name: str, sizes: dict[str, int]) -> Folder:
    key = f"files:{sha256(ascii(sizes).encode()).hexdigest()}"
    known = folders.made_from(sizes) or Collection.get_or_none(Collection.import_key == key)
    return Folder(
        name=name,
        title=known.title if known else as_title(name) or "Untitled",
        import_key=str(known.import_key) if known else key,
        collection=known.id if known else None,
        refusal=members.FULL if len(sizes) > members.MAX_VIDEOS else None,
    )


def _visible_paths(files: list[ChosenFile]) -> dict[int, PurePosixPath]:
    """By index, in natural order."""
    paths = [(index, PurePosixPath(file.path)) for index, file in enumerate(files)]
    if not all(path.name for _, path in paths):
        raise ApiError(Problem.INVALID, "Each path must end in a file's name.")
    paths.sort(key=lambda pair: joining.path_order(str(pair[1])))
    return {index: path for index, path in paths if not any(map(is_hidden, path.parts[1:]))}


def _is_video(path: PurePosixPath) -> bool:
    """A file that was chosen by itself may be of any format."""
    return is_media(path.name) or (len(path.parts) == 1 and not is_captions(path.name))


def _sort_captions(
    paths: dict[int, PurePosixPath], videos: dict[int, PurePosixPath]
) -> tuple[dict[PurePosixPath, dict[str, int]], list[int]]:
    """Each video's caption files by language, and the caption files that have no video."""
    folders: dict[PurePosixPath, dict[str, int]] = defaultdict(dict)
    for index, path in paths.items():
        folders[path.parent][path.name] = index
    captions, unmatched = {}, []
    for folder, indexes in folders.items():
        own = [name for name, index in indexes.items() if index in videos]
        for video, by_language in match_captions(own, indexes, UNDETERMINED).items():
            captions[folder / video] = {tag: indexes[name] for tag, name in by_language.items()}
        owned = {name for name, _, _ in owned_captions(own, indexes)}
        unmatched += [index for name, index in indexes.items() if is_captions(name) and name not in owned]
    return captions, unmatched


def _videos_by_file(sizes: set[int]) -> dict[tuple[str, int], Duplicate]:
    rows = Video.select(Video.id, Video.title, Video.filename, Video.size).where(Video.size.in_(sizes), KEPT)
    holders = defaultdict(list)
    memberships = Member.select(Member.video_id, Member.collection_id)
    for video_id, collection_id in db.execute(memberships.where(Member.video_id.in_(rows.select(Video.id)))):
        holders[video_id].append(collection_id)
    oldest_first = rows.order_by(Video.created_at)
    return {(row.filename, row.size): Duplicate(row.id, row.title, holders[row.id]) for row in oldest_first}


def _refusal(size: int) -> str | None:
    try:
        admission.require_fit(size, 0)
    except ApiError as error:
        return error.message
    return None
