"""Players that know no game: their `policies`, and the `lookahead` that those share."""
