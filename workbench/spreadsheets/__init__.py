"""`ludex export` and `ludex import`. The reading of tables is in `dsl.spreadsheets`."""
