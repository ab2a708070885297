"""The tools for writing rules: `check`, `fix`, `format`, `new`, `show` and `watch`."""
