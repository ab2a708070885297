"""`ludex lsp`: the `server` speaks the protocol, and `messages` puts `editing/` into its terms."""
