"""Checked rules and a state in, the next state out.

`program` turns the rules into closures once (`inlining`, `expressions`, `effects`, `routines`,
`abilities`, `moves`). `machine` runs them on a `state`, every change goes through `changes`,
and `game` is the face that programs see.
"""
