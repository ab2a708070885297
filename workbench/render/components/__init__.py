"""Printed pieces.

`looks` reads how the rules say that one is printed, and `contents` sorts what it says into icons,
by `pictograms`, and words. `stamps` draws the icons, and `faces` lays it all out. `pages` and
`decks` arrange many faces, `leaflet` adds the rules and the key, and `printing` writes the files.
"""
