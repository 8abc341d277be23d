"""Resumable uploads by the tus protocol, version 1.0.0. docs/uploads.md describes the behaviour."""

from web.tus.endpoints import routes
from web.tus.maintenance import lifespan

__all__ = ["lifespan", "routes"]
