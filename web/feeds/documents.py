"""Rendering and sending an XML document."""

import re
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from web.delivery.texts import Text, text_file
from web.pages.rendering import templates
from web.proxy import origin

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Not even as references.


def xml_document(request: Request, template: str, media_type: str, **context: Any) -> Response:
    """No shared cache may keep it: it may hold a token, and its addresses follow the request's host."""
    xml = NOT_IN_XML.sub("", templates.get_template(template).render(context, origin=origin(request)))
    return text_file(request, Text(xml), f"{media_type}; charset=utf-8", "private, no-cache")
