"""Encoders on other machines. They make spans for the worker, and need Redis and storage but no database."""
