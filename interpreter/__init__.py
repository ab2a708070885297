"""What rules mean: checked rules and a state in, the next state out.

`model/` is a game at one moment, as plain data, and `evaluate/` is the meaning of each form of the
language. `game` is what programs hold. It changes by `commands`, and is read through `queries`.
"""
