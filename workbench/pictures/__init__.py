"""Components and positions as pictures: print-and-play pages, deck sheets and SVG.

`looks` reads what the rules say a component shows, `faces` and `position` lay it out as a
`drawing`, `pages` and `decks` arrange many, and `svg` and `pdf` write them down.
"""
