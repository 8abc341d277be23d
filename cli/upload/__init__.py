"""`onereel upload`, which imports files to any Onereel server over HTTP."""

from cli.upload.command import upload

__all__ = ["upload"]
