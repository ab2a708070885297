"""What an editor can tell of a file, for `ludex lsp` and for the page alike.

`documents` keeps what is open, checked. `colours` gives each word its role. `cursor` says what
surrounds the cursor, `completion` which words of the `glossary` fit there, and `hover` what the
word under it means. `positions` converts between the editor's counting and ours.
"""
