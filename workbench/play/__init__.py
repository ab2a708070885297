"""A game with people at it: what each sees and can do, in a terminal or in a browser.

`session` holds the game. `view`, `previews` and `log` turn it into plain data for one player, with
`redact` keeping back what that player may not know. `terminal` and `web` draw that data.
"""
