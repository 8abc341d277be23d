"""Resumable uploads by the tus protocol, version 1.0.0. docs/uploads.md describes the behaviour."""
