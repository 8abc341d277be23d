"""From a row to the struct that shows it."""

from typing import TypeVar

import msgspec

Record = TypeVar("Record", bound=msgspec.Struct)


def from_row(shape: type[Record], row: object, /, **given: object) -> Record:
    """Each field that is not given is the row's column of that name."""
    columns = {name: getattr(row, name) for name in shape.__struct_fields__ if name not in given}
    return shape(**columns, **given)
