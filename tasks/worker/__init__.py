"""The processes that run the pipeline."""
