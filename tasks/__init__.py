"""The worker. Its rules are the files here, which `worker` runs and which call on `steps`."""
