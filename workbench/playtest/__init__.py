"""Play-testing by simulation.

`bots` and `lookahead` play. `survey` looks over a game and draws up a `plan`; `trials` plays one
game of it, with its paired reruns against `blanks`; `crews` shares the games out and `tally` adds
them up. `findings` and `tuning` draw the conclusions, which `text`, `tables` and `page` present.
"""
