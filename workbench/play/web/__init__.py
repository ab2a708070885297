"""The browser table: the `server`, its `state`, and the calls about `moves` and `files`."""
