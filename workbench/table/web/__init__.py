"""The browser table. `server` is the door, `room` the game, and `desk` the designer's files."""
