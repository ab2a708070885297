"""Ways to get a rules file wrong. Each gives every mistake of its kind that one line allows."""

import re
from collections.abc import Callable, Iterator
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

TOKEN = re.compile(r'"[^"]*"|#.*|\w+|[=!<>]=|\.\.|\S')


class Mistake(NamedTuple):
    # What takes the line's place. It may be several lines, or none.
    text: str
    # For a misspelling, the word that should be suggested.
    meant: str | None = None


def tokens(line: str, pattern: str = r"[^#].*") -> list[re.Match[str]]:
    return [token for token in TOKEN.finditer(line) if re.fullmatch(pattern, token[0])]


def words(line: str) -> list[re.Match[str]]:
    return tokens(line, r"[^\W\d]\w*")


def put(line: str, token: re.Match[str], text: str) -> str:
    return line[: token.start()] + text + line[token.end() :]


def slip(word: str, random: Random) -> str:
    """One letter lost, doubled, swapped with the next, or mistaken."""
    place = random.choice([n for n, letter in enumerate(word) if letter.isalpha()])
    before, letter, after = word[:place], word[place], word[place + 1 :]
    slips = ["" + after, letter * 2 + after, after[:1] + letter + after[1:]]
    slipped = before + random.choice([*slips, random.choice(ascii_lowercase) + after])
    return slipped if slipped != word else slip(word, random)


def misspelt_word(line: str, random: Random) -> Iterator[Mistake]:
    for word in words(line):
        if len(word[0]) > 2:
            yield Mistake(put(line, word, slip(word[0], random)), word[0])


def misspelt_name(line: str, random: Random) -> Iterator[Mistake]:
    for name in tokens(line, r'".*[A-Za-z].*"'):
        yield Mistake(put(line, name, f'"{slip(name[0][1:-1], random)}"'), name[0][1:-1])


def miscased_word(line: str, random: Random) -> Iterator[Mistake]:
    for word in words(line):
        cases = sorted({word[0].upper(), word[0].capitalize(), word[0].lower()} - {word[0]})
        if cases:
            yield Mistake(put(line, word, random.choice(cases)), word[0])


def repeated_word(line: str, _: Random) -> Iterator[Mistake]:
    return (Mistake(put(line, word, f"{word[0]} {word[0]}")) for word in words(line))


def dropped_word(line: str, _: Random) -> Iterator[Mistake]:
    for word in words(line):
        yield Mistake(line[: word.start()] + line[word.end() :].removeprefix(" "))


def swapped_words(line: str, _: Random) -> Iterator[Mistake]:
    for pair in re.finditer(r"\b([a-z_]+) ([a-z_]+)\b", re.split('["#]', line)[0]):
        yield Mistake(put(line, pair, f"{pair[2]} {pair[1]}"))


def repeated_field(line: str, _: Random) -> Iterator[Mistake]:
    if re.fullmatch(r"\s+[a-z_]+: [^{]*[^,{]", line):
        yield Mistake(f"{line}\n{line}")


STRAYS = (
    "cost: 3", "reward: money +1", "colour: blue", "direction: left_to_right", "players: 2",
    "income +1", "on built: income +1", "expect money == 1", 'put "Farm" in market at 1',
    "use suburbia", "stars: 1", "tag harbour", "start: 3",
)  # fmt: skip


def misplaced_line(line: str, random: Random) -> Iterator[Mistake]:
    if line.endswith("{"):
        margin = line[: len(line) - len(line.lstrip())]
        yield Mistake(f"{line}\n{margin}  {random.choice(STRAYS)}")


def wrong_type(line: str, random: Random) -> Iterator[Mistake]:
    for number in tokens(line, r"\d+"):
        yield Mistake(put(line, number, random.choice(['"three"', "true", "own", "(1, 2)", "P1"])))
    for name in tokens(line, r'".*"'):
        yield Mistake(put(line, name, "7"))


def lost(pattern: str) -> Callable[[str, Random], Iterator[Mistake]]:
    return lambda line, _: (Mistake(put(line, token, "")) for token in tokens(line, pattern))


def lost_quote(line: str, random: Random) -> Iterator[Mistake]:
    for name in tokens(line, r'".*"'):
        yield Mistake(put(line, name, random.choice([name[0][1:], name[0][:-1], name[0][1:-1]])))


def typed_text(line: str, _: Random) -> Iterator[Mistake]:
    for name in tokens(line, r'".*"'):
        yield Mistake(put(line, name, f"\u201c{name[0][1:-1]}\u201d"))
    yield from (Mistake(put(line, minus, "\u2212")) for minus in tokens(line, "-"))
    yield from (Mistake(put(line, number, f"${number[0]}")) for number in tokens(line, r"\d+"))


def wrong_sign(line: str, _: Random) -> Iterator[Mistake]:
    others = {":": " =", "==": "=", ",": ";", "|": "/", ">=": "=>"}
    return (Mistake(put(line, sign, others[sign[0]])) for sign in tokens(line, r":|==|,|\||>="))


KINDS = {
    "misspelt word": misspelt_word,
    "misspelt name": misspelt_name,
    "miscased word": miscased_word,
    "repeated word": repeated_word,
    "dropped word": dropped_word,
    "swapped words": swapped_words,
    "repeated field": repeated_field,
    "misplaced line": misplaced_line,
    "wrong type": wrong_type,
    "lost brace": lost("[{}]"),
    "lost bracket": lost(r"[][()]"),
    "lost colon": lost(":"),
    "lost comma": lost(","),
    "lost quote": lost_quote,
    "typed text": typed_text,
    "wrong sign": wrong_sign,
}
