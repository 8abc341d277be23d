"""The fields of stored plans, under their new names."""

from contextlib import suppress
from typing import Any

import msgspec
from peewee import Case, Database, Table

# By the new names of the fields that lead to them. "*" is every item of a list or a mapping.
RENAMED = {
    "": {
        "picture": "video",
        "cuts": "boundaries",
        "takes": "periods",
        "sounds": "audio",
        "stream_ids": "specifiers",
        "facts": "source_info",
    },
    "video": {
        "turns": "orientation",
        "steady_rate": "constant_rate",
        "varies": "variable_size",
        "reorders": "has_b_frames",
    },
    "rungs *": {"copied": "passthrough", "leads": "is_preview"},
    "audio *": {"copied": "passthrough"},
    "periods * extents *": {
        "window": "byte_range",
        "preamble": "header_range",
        "opens": "start_offset",
        "aspects": "aspect_changes",
    },
}
BATCH = 200  # rows. A day of video has a plan of some 100 kB.


def up(migrator: Any, db: Database) -> None:
    streams: Any = Table("streams", ("id", "plan")).bind(db)
    batch = streams.select().order_by(streams.id).limit(BATCH).tuples()
    rows = list(batch.clone())
    while rows:
        plans = {key: _renamed(plan) for key, plan in rows}
        streams.update(plan=Case(streams.id, list(plans.items()))).where(streams.id.in_([*plans])).execute()
        rows = list(batch.where(streams.id > rows[-1][0]))


def _renamed(text: str) -> str:
    """What is no plan stays as it is, and must not hold up the others."""
    with suppress(msgspec.DecodeError):
        plan = msgspec.json.decode(text)
        for path, names in RENAMED.items():
            for fields in _found(plan, path.split()):
                fields |= {new: fields.pop(old) for old, new in names.items() if old in fields}
        return msgspec.json.encode(plan).decode()
    return text


def _found(value: Any, path: list[str]) -> list[dict[str, Any]]:
    if not path:
        return [value] if isinstance(value, dict) else []
    items = value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else [])
    return [found for key, item in items if path[0] in ("*", key) for found in _found(item, path[1:])]
