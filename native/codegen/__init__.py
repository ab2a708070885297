"""Checked rules to C.

`numbering` gives everything a number and `analysis` says what may be skipped, reordered or kept.
`expressions` and `effects` have a case for each checked node, `definitions` one for each sort of
rule, and `source` puts their functions in one file with the runtime.
"""
