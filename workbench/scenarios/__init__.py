"""Scenarios: `runner` plays one and `suite` a file of them, against `golden` transcripts.

`explain` and `coverage` read the trace, and `export` writes a game as a scenario.
"""
