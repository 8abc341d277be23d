"""The pages of collections."""

from starlette.routing import Route

routes: list[Route] = []
