"""From a statement to its result: the requests, the worker process and its jobs."""
