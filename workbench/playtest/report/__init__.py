"""Findings in words: one `model` of a report, drawn as `text` or as a `page`."""
