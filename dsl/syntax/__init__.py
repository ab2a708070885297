"""Text to an AST.

`lines` and `blocks` split a file, `parser` runs `grammar` on each block, and `builder` makes the
`ast`. When a line does not parse, `recovery/` says why.
"""
