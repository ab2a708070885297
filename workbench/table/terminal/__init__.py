"""The terminal table. `talk` is the conversation; the other modules draw for it."""
