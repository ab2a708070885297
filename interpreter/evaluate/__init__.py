"""The meaning of each form of the language. Whoever wants to know what one does reads it here.

    expressions, effects   one case for each kind of checked node
    builtins, iterations   one case for each row of `dsl/ir/builtins.py`, with `deeds` for effects
    events, modifiers      which rules act, and in what order
    course, moves          from one decision to the next, and which moves are legal there
    tracks, mutations      every change to a state
    chance                 rolls, deals and shuffles
    machine                what all of those work on, and the one count of work

Nothing is remembered from one evaluation to the next, and no rule is rewritten.
"""
