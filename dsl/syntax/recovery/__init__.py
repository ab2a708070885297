"""What is wrong with text that does not parse: `errors` tries `repairs` and `phrases` on a line
and shows its keyword's `forms`, and `braces` mends a block.
"""
