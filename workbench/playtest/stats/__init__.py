"""From played games to `findings`: the `tally`, its `intervals`, `effects` and a `comparison`."""
