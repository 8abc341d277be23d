"""`onereel backup` and `onereel restore`. docs/backup.md describes the format."""

from cli.backup.loading import restore
from cli.backup.saving import backup

__all__ = ["backup", "restore"]
