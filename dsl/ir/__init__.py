"""Checked rules: what the checker makes and everything after it reads."""
