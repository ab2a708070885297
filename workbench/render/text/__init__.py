"""Lettering: `fonts` finds a typeface, `shaping` makes glyphs, and `fitting` fills an outline."""
