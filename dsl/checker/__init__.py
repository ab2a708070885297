"""Resolves every name and type, so that checked rules cannot fail on one in play.

`symbols` holds what a game declares and `scope` what one spot of the text can see.
`expressions`, `names`, `calls`, `selections`, `effects`, `rules`, `fields`, `components`,
`declarations` and `scenarios` each check their part of the syntax, and `game` joins the parts.
"""
