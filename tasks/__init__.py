"""The worker: the queue and its lock, the pipeline, failure handling and recovery."""
