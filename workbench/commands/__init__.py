"""The commands of `cli.py`, a file for each family: arguments in, output and exit status out.

Each imports what does the work only when it runs, so that no command pays for another's.
"""
