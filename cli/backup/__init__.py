"""`onereel backup` and `onereel restore`. docs/backup.md describes the format."""
