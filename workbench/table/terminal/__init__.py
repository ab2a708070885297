"""The terminal table. `talk` is the conversation; `screen`, `maps` and `menu` draw for it."""
