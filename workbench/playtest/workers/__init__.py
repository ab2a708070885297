"""Sharing games out: `batches` go to one of the `executors` as `messages`."""
