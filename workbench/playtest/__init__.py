"""Play-testing by simulation.

`bots` and `lookahead` choose moves. `survey` looks over a game and draws up a `plan`. `playing`
plays one game of it, and `trials` adds its paired reruns against `blanks`. `running` shares the
games out to one of the `crews`, and `tally` adds them up. `effects`, `findings`, `comparing` and
`tuning` draw the conclusions; `outline` words them for `text` and `page`.
"""
