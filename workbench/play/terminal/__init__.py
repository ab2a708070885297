"""The terminal table. `prompt` is the conversation; the other modules draw for it."""
