"""From `use` lines to one set of definitions.

`files` is all disk access, `loader` follows `use`, `overrides` applies `change` and `remove`, and
`index` says which shipped module declares a word.
"""
