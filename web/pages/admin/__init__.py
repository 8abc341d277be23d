"""The admin's pages. They only show: every change goes from the browser to the JSON API."""

from web.pages.admin import (
    collection_picker,
    collections,
    library,
    selection,
    settings,
    statistics,
    trash,
    video,
)

routes = [
    each
    for module in (library, selection, trash, video, collection_picker, collections, statistics, settings)
    for each in module.routes
]
