"""An AST back to text. Parsing what is printed gives the same nodes again."""

from .blocks import effects_text, file_text, text_of, values_text
from .expressions import quoted

__all__ = ["effects_text", "file_text", "quoted", "text_of", "values_text"]
