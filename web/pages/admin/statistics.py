"""The pages of statistics."""

from starlette.routing import Route

routes: list[Route] = []
