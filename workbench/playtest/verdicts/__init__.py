"""Is each of the designer's components fair, and why?

`questions` finds them and their peers, and an `inquiry` plays until their `readings` can tell.
`pricing` looks for a number that would mend one, `reasons` for why it is worth what it is, and
`answers` puts all that together, in `sentences`.
"""
