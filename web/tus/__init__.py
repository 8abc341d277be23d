"""Resumable uploads by the tus protocol, version 1.0.0. docs/uploads.md describes the behaviour."""

from web.tus.chores import lifespan
from web.tus.endpoints import routes

__all__ = ["lifespan", "routes"]
