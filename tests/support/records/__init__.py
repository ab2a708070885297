"""Translates each game's record format into calls of the public API."""
