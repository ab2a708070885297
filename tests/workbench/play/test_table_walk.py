"""A seeded random walk of a designer's slips, after any of which the page has a way out."""

import os
import random
import re
from pathlib import Path

import pytest

from ludex.workbench.play import saves

EFFORT = int(os.environ.get("LUDEX_EFFORT", "1"))
# Sound or not, each upsets a game in its own way.
UPSETS = [
    "tile {",
    "use duel.solo\nuse suburbia",
    'use "nowhere.rules"',
    "change step game { if 1 / (count(players) - count(players)) > 0: end }",
    "change step game { while true: emit nothing_at_all }\nevent nothing_at_all",
    "value back_of(piece) = 1 / (count(players) - count(players))",
    "setting spice: number = 3",
    "track spare { start: random(1..6) }",
]
GAMES = {
    "masks.rules": (
        ["mask"],
        [
            "remove action bow",
            'remove mask "Fox"',
            'change game "Masks" { players: 3 }',
            "change action gamble { fame +1 / (fame - fame) }",
            "change step turn {\n choose action\n if owner == P2: fame = 1 / (fame - fame)\n}",
        ],
    ),
    "duel.solo": (["leader", "card", "wonder", "token"], ['remove leader "Caesar"']),
    "suburbia": (["tile", "goal"], ["use suburbia.dale", "use suburbia.borders"]),
}


class Designer:
    """Any call may be refused in words, and none may fail in another way."""

    def __init__(self, serve, target, seed):
        self.serve, self.target, self.chance = serve, target, random.Random(seed)
        self.served, self.names = self.start(), (f"Zed{n}" for n in range(999))
        self.kinds, upsets = GAMES[target]
        self.upsets = [*UPSETS, *upsets, *upsets]
        self.use = f'use "{target}"' if target.endswith(".rules") else f"use {target}"

    def start(self):
        return self.serve(self.target, bots="random", seed=None)

    def tries(self, call, /, **parameters):
        answer = self.served.post(call, **parameters)
        assert answer.status_code in (200, 422), (call, parameters)
        return answer.status_code == 200

    def changes(self, call, /, **parameters):
        return self.tries(call, version=self.served.table()["version"], **parameters)

    def file(self):
        own = sorted(str(path) for path in Path().glob("*.rules") if path.name != "masks.rules")
        return Path(self.chance.choice(own or [self.write(f"{self.use}\n")]))

    def write(self, text):
        Path(name := f"{next(self.names)}.rules").write_text(text)
        self.tries("include", name=name, wanted=True)
        return name

    def ticked(self):
        files = self.served.call("files")["files"]
        return {file["name"] for file in files if file["in_game"] and file["is_optional"]}

    def new_game(self):
        if not self.tries("choices"):
            return False
        offered = self.served.call("choices")
        seats = ["person", *["random"] * (offered["players"][0] - 1)]
        named = [x for x in offered["settings"] if any("Zed" in each for each in x["options"])]
        settings = {each["name"]: each["options"][-1] for each in named}
        return self.changes("new_game", seats=seats, seed="2", settings=settings)

    def moves_are_kept(self, slip):
        """Under other rules a game may be cut short, but then it is whole in another file."""
        session = self.served.state.session
        made = saves.read(session.path).moves if session and session.path.exists() else 0
        slip()
        self.served.table()
        assert made <= max((x.get("moves", 0) for x in self.served.call("games")), default=0)

    # The slips

    def do_move(self):
        for _ in range(self.chance.randrange(1, 5)):
            self.changes("move", index=self.chance.randrange(3))

    def do_undo(self):
        self.changes("undo")

    def do_new_game(self):
        self.new_game()

    def do_keep(self):
        self.tries("keep", name="")

    def do_new_component(self):
        kind, name = self.chance.choice(self.kinds), next(self.names)
        self.moves_are_kept(lambda: self.tries("new_file", kind=kind, name=name))

    def do_upset(self):
        self.moves_are_kept(lambda: self.write(f"{self.use}\n{self.chance.choice(self.upsets)}\n"))

    def do_typo(self):
        text = (file := self.file()).read_text()
        at = self.chance.randrange(len(text) + 1)
        self.moves_are_kept(lambda: file.write_text(text[:at] + text[at + 2 :]))

    def do_empty(self):
        self.moves_are_kept(lambda: self.file().write_text(""))

    def do_rename_a_component(self):
        text = re.sub(r"Zed\d+", next(self.names), (file := self.file()).read_text())
        self.moves_are_kept(lambda: file.write_text(text))

    def do_tick(self):
        name = str(self.file())
        self.moves_are_kept(
            lambda: self.tries("include", name=name, wanted=name not in self.ticked())
        )

    def do_untick_all(self):
        for name in sorted(self.ticked()):
            self.served.call("include", name=name, wanted=False)

    def do_rename_outside(self):
        self.file().rename(f"{next(self.names)}.rules")

    def do_delete_outside(self):
        self.chance.choice([self.file(), *sorted(Path().glob("*.save.json"))]).unlink()

    def do_tidy(self):
        name = str(self.chance.choice([self.file(), *sorted(Path().glob("*.save.json"))]))
        self.chance.choice(
            [
                lambda: self.tries("rename", name=name, stem=next(self.names)),
                lambda: self.tries("remove", name=name),
                lambda: [self.served.call("restore", name=x) for x in self.served.call("removed")],
            ]
        )()

    def do_open_a_game(self):
        if names := sorted(game["name"] for game in self.served.call("games")):
            assert self.changes("open_game", name=self.chance.choice(names))

    def do_restart(self):
        ticked = self.ticked()
        self.served.close()
        self.served = self.start()
        assert self.ticked() == ticked

    def do_restart_after_a_typo(self):
        text = (file := self.file()).read_text()
        ticked = self.ticked()
        self.served.close()
        file.write_text(text.replace(":", ";", 1))
        self.served = self.start()
        assert self.ticked() == ticked


SLIPS = [name for name in vars(Designer) if name.startswith("do_")] + ["do_move"] * 5


@pytest.mark.wide
@pytest.mark.parametrize(
    ("target", "seed"),
    [
        (game, n)
        for game, count in zip(GAMES, (8, 2, 2), strict=True)
        for n in range(count * EFFORT)
    ],
)
def test_after_any_slips_unticking_the_files_gives_a_game_to_play(serve, monkeypatch, target, seed):
    monkeypatch.setattr("secrets.randbelow", random.Random(seed).randrange)
    designer = Designer(serve, target, seed)
    for slip in designer.chance.choices(SLIPS, k=30):
        print(slip)
        getattr(designer, slip)()
        table = designer.served.table()
        game, errors = table["game"], [x for x in table["mistakes"] if x["severity"] == "error"]
        # Somebody can move, or the game is over, or the page says what is wrong.
        assert errors or game["question"] or designer.served.state.session.game.over
    designer.do_untick_all()
    assert designer.served.table()["mistakes"] == []
    assert designer.new_game()
    assert designer.changes("move", index=0)
    assert designer.tries("new_file", kind=designer.kinds[0], name="Last")
    assert designer.tries("pdf", name="last.rules", paper="a4")
