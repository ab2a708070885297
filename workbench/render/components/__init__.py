"""Printed pieces: `looks` reads what the rules say that one shows, `faces` lays it out, and
`pages` and `decks` arrange many.
"""
