"""`ludex lsp`: the editor server.

`server` speaks the protocol, and `documents` keeps what is open, checked. `spots` says what
surrounds the cursor, `offers` which words of the `glossary` fit there, and `lookup` what the word
under it means. `positions` converts between the editor's counting and ours.
"""
