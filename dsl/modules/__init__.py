"""From `use` lines to one set of definitions.

`files` is all disk access, `loader` follows `use`, `overrides` applies `change` and `remove`, and
`index` says which shipped module declares a word. `newcomers` keeps the words that are not among
the `released` ones from taking a user's names.
"""
