"""A game at one moment, as plain data. Nothing here works anything out."""
