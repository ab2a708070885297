"""Components and positions as pictures: print-and-play pages, deck sheets and SVG.

`components/` and `position/` lay things out as a `drawing`, with `text/` for the lettering, and
`svg` and `pdf` write it down.
"""
