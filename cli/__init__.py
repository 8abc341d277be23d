"""The `onereel` command."""
