"""The `picture` of a game in progress, from its `zones` and `miniatures` of its pieces."""
