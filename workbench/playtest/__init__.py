"""Play-testing by simulation.

`survey` looks over a game and draws up a `plan`. `match` has `bots/` play one game of it, and
`trials` adds its paired reruns against `controls`. `workers/` share the games out, `stats/` add
them up, and `report/` words the result. `simulate` and `tune` run the whole.
"""
