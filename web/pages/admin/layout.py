"""What every admin page has around its own content."""

from starlette.responses import Response

from runtime.services import services
from web.api.library.trash import Trash, get_trash
from web.monitor import monitor
from web.pages.rendering import page


def admin_page(template: str, **context: object) -> Response:
    return page(
        template,
        storage_fault=monitor.storage.fault,
        is_disk_full=monitor.is_disk_full,
        trash_on_disk=_trash_on_disk,
        **context,
    )


def _trash_on_disk() -> Trash | None:
    """The trash, if emptying it would make room on the disk. It is only counted when room is lacking."""
    if services().settings.s3_bucket:
        return None
    trash = get_trash()
    return trash if trash.videos else None
