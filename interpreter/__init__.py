"""Checked rules and a state in, the next state out.

`program` prepares the rules once. It first learns what each part reads and whether it can ask
(`reading`, `waiting`, `bearing`), and simplifies it (`inlining`, `folding`, `flattening`). Then it
turns expressions into closures (`compiler`, with `operators`, `sieves`, `lists`, `box`, `memory`),
and rules too (`effects`, `routines`, `abilities`, `actions`).

`machine` runs those on a `state`, every change goes through `changes`, and `game` is the face that
programs see.
"""
