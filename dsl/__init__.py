"""Text in, checked rules out. `pipeline` runs the passes, and text flows through:

    syntax/      a file as blocks of tidy lines, and each block as an AST
    modules/     all files of a game, as one set of definitions
    checker/     names and types, giving the IR of `ir/`
    lint/        warnings

Every pass reports through `diagnostics/`. `spreadsheets/` reads a table as a file, and `format/`
and `english/` go back to text.
"""
