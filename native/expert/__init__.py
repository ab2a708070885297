"""What the expert bot knows, and how it comes to know it. Its thinking is in `runtime/`.

`traits` describes a component and `layout` names a game's features. `knowledge` holds weights by
those names, so that they carry over to other rules, and `selfplay` improves them by self-play.
"""
