"""The admin's password, and the storage in use."""

from typing import Annotated, Literal

from msgspec import Struct

from models.access import PASSWORD_IS_FIXED, Admin, PasswordRefused, set_password
from models.library.catalog import stored_totals
from models.queue.trash import trash_totals
from runtime.disk import spare_bytes
from runtime.services import services
from web.api.operations import Input, text
from web.auth.throttle import guess
from web.errors import ApiError, Problem


class PasswordChange(Input, frozen=True):
    current_password: Annotated[str, text(1000)]
    new_password: Annotated[str, text(1000)]


class StorageUse(Struct, frozen=True):
    kind: Literal["local", "s3"]
    videos: int
    original_bytes: int
    previous_original_bytes: int  # A part of `original_bytes`.
    stream_bytes: int
    trash_bytes: int  # A part of the originals and streams.
    free_bytes: int | None


def change_password(body: PasswordChange) -> None:
    """Change the password, which signs every browser out. Tokens stay."""
    admin = Admin.get()
    if admin.password_is_fixed:
        raise ApiError(Problem.CONFLICT, PASSWORD_IS_FIXED)
    # A stolen cookie or token must not be a way to guess the password faster.
    with guess("password change"):
        if not admin.has_password(body.current_password):
            raise ApiError(Problem.WRONG_PASSWORD, "The current password is not right.")
    try:
        set_password(body.new_password)
    except PasswordRefused as error:
        raise ApiError(Problem.INVALID, str(error)) from error


def storage_in_use() -> StorageUse:
    """The bytes of all originals and streams, and on local storage the room for more."""
    settings, used = services().settings, (*stored_totals(), trash_totals()[1])
    if settings.s3_bucket:
        return StorageUse("s3", *used, None)
    return StorageUse("local", *used, max(0, spare_bytes(settings)))
