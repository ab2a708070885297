"""The statistics: a `tally` of games, its `intervals`, `effects`, `peers` and a `comparison`."""
