"""What every public page has around its own content."""

from starlette.requests import Request
from starlette.responses import Response

from web.auth.access import may_manage
from web.auth.identity import identify
from web.pages.rendering import page
from web.proxy import origin
from web.views.site import SiteDetails


def viewer_page(request: Request, site: SiteDetails, template: str, **context: object) -> Response:
    return page(
        template, site=site, origin=origin(request), is_admin=may_manage(identify(request)), **context
    )
