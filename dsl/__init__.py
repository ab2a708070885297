"""Text in, checked rules out. `loading` is the way in, and text flows through:

    source, typography, lines, braces, blocks    a file, as blocks of tidy lines
    grammar, builder, parser                     each block as `syntax`
    modules, changes                             all files of a game, as one set of definitions
    checker                                      names and types, giving `checked` and `rules`
    lint                                         warnings

Every pass reports through `diagnostics`. When a line does not parse, `syntax_errors` tries
`repairs` and `phrases` on it; and at the end `blame` makes one message of one mistake.
"""
