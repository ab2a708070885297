"""A game with people at it: what each sees and can do, in a terminal or in a browser.

`sitting` holds the game. `view`, `offers` and `news` turn it into plain data for one player, with
`veil` keeping back what that player may not know. `terminal` and `web` draw that data and no more.
"""
