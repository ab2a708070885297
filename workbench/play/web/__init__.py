"""The browser table: the `server`, its `state`, and a file for each family of the page's calls.

`editing` answers the editor, from the `draft`. `tools` starts a `simulation`, whose games are
played by a `simulator` in a process of its own.
"""
