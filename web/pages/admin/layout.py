"""What every admin page has around its own content."""

from starlette.responses import Response

from web.monitor import monitor
from web.pages.rendering import page


def admin_page(template: str, **context: object) -> Response:
    return page(template, storage_fault=monitor.storage.fault, is_disk_full=monitor.is_disk_full, **context)
