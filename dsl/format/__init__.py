"""Back to text: `formatter` lays a file out from its `tokens`, and `unparse` writes an AST."""
