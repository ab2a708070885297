"""Play-testing by simulation.

`survey` looks over a game and draws up a `plan`. `match` has `bots/` play one game of it, and
`trials` adds its paired reruns against `controls`. `workers/` share the games out, `stats/` add
them up, `verdicts/` judge the designer's own components, and `report/` lays the `findings` out.
`simulate` and `tune` run the whole, and tell of their `progress`.
"""
