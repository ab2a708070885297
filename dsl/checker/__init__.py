"""Resolves every name and type, so that checked rules cannot fail on one in play.

`symbols` holds what a game declares, `scope` what one spot of the text can see, and `coerce` how
one type passes for another.
`expressions`, `names`, `calls`, `selections`, `effects`, `rules`, `fields`, `components`,
`declarations` and `scenarios` each check their part of the syntax, and `game` joins the parts.
"""
