"""`ludex lsp`: the editor server.

`server` speaks the protocol, and `documents` keeps what is open, checked. `cursor` says what
surrounds the cursor, `completion` which words of the `glossary` fit there, and `hover` what the
word under it means. `positions` converts between the editor's counting and ours.
"""
