"""What the page says of the game in words of its own, in the language of the table."""

from functools import lru_cache

from ....dsl.ir.rules import Action, Rules
from ....dsl.ir.scenario import CHOOSE
from ....dsl.translation import Language
from ....dsl.translation.entries import ACTION

# Enough to meet every form that a word has after a number, in any language.
_COUNTS = (0, 1, 2, 3, 5, 11, 21, 100)


@lru_cache(maxsize=4)
def glossary_of(rules: Rules, language: Language) -> dict[str, dict[str, str]]:
    actions = [CHOOSE, *(rule.name for rule in rules.all_rules() if isinstance(rule, Action))]
    drawn = [word for word in rules.icons if rules.drawn_icon(word)]
    counted = {language.counted(n, x): x for x in drawn if x in rules.tracks for n in _COUNTS}
    return {
        "actions": {name: language.word(name, ACTION) for name in actions},
        "words": {name: language.word(name) for name in (*rules.kinds, *rules.settings)},
        "names": {
            x.name: said for x in rules.components if (said := language.name(x.name)) != x.name
        },
        "phrases": _phrases(language),
        # For each way in which a word is said, the word whose icon stands for it.
        "icons": {said: x for x in drawn for said in (x, language.word(x))} | counted,
    }


def _phrases(language: Language) -> dict[str, str]:
    """By their English, with their gaps left for the page to fill."""
    phrase = language.phrase
    return {
        "pay {cost}": phrase("pay {cost}", cost="{cost}"),
        "free": phrase("free"),
        "cost varies": phrase("cost varies"),
        "no change": phrase("no change"),
        "face down": phrase("face down"),
        "empty": phrase("empty"),
        "you": phrase("you"),
        "{name} bot": phrase("{name} bot", name="{name}"),
        "Pick what is lit.": phrase("Pick what is lit."),
        "Pick a lit place.": phrase("Pick a lit place."),
        "Say what to do with it.": phrase("Say what to do with it."),
        "Hint: {move}": phrase("Hint: {move}", move="{move}"),
        "Table": phrase("Table"),
        "Rules": phrase("Rules"),
        "Undo": phrase("Undo"),
        "Hint": phrase("Hint"),
        "Sandbox": phrase("Sandbox"),
        "Keep as a scenario": phrase("Keep as a scenario"),
        "New game": phrase("New game"),
        "Games": phrase("Games"),
        "Cancel": phrase("Cancel"),
        "Rotate": phrase("Rotate"),
        "Click for its causes": phrase("Click for its causes"),
        "Click to look through them": phrase("Click to look through them"),
        "What happened": phrase("What happened"),
        "It started at {value}.": phrase("It started at {value}.", value="{value}"),
        "Look at the table": phrase("Look at the table"),
        "Show the result": phrase("Show the result"),
        "Total": phrase("Total"),
        "scores {n}": phrase("scores {n}", n="{n}"),
        "The game is over.": phrase("The game is over."),
        "The game has stopped.": phrase("The game has stopped."),
        "{player} cannot move.": phrase("{player} cannot move.", player="{player}"),
        "Pass the screen to {player}.": phrase("Pass the screen to {player}.", player="{player}"),
        "I am {player}": phrase("I am {player}", player="{player}"),
        "Moves not shown: {n}. Type any move:": phrase(
            "Moves not shown: {n}. Type any move:", n="{n}"
        ),
    }
