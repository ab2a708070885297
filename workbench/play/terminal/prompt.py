"""The conversation at the terminal: show, ask, do, and again."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from rich.console import Console
from rich.text import Text

from ....dsl.diagnostics import LudexError, printable, suggestion
from ....dsl.source import tidy
from ....dsl.translation import Language
from ....interpreter.errors import refusal
from ..ending import ending_of
from ..export import keep
from ..log import Paragraph, causes_of, log_of
from ..names import player_name
from ..offers import Offer, Question, previewed, question_of, text_of
from ..previews import Previews
from ..scores import sheet_of
from ..session import AUTOMATIC, PERSON, Session
from ..typed import typed_move
from ..view import View, view_of
from . import ending, menu, screen
from .menu import Menu
from .screen import plain
from .sites import site_maps

HELP = """\
Type a number from the list, or a move as it is written there. Its first words narrow the list.
  moves       all the moves again
  show        the whole table, with every player's map
  look NAME   what a piece says, and why you cannot take it
  why TRACK   how a number came to be, for you or as P2.TRACK
  why         the latest news again, with the rule, file and line behind each sentence
  score       the score so far, in its parts
  hint        what a bot would do
  undo        take back your last move
  keep NAME   write the game so far as a scenario file
  save        say where the game is saved; it is saved after every move
  quit        leave; the same command resumes the game"""


class _Leave(Exception):
    """The input has ended, or the player has had enough."""


def play(session: Session, greeting: str) -> bool:
    """False if the game was left unsaved, or stuck since a bot's move sets off a faulty rule."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # pyright: ignore[reportUnknownMemberType]
    talk = _Talk(session)
    talk.say(f"{greeting} Type help for the commands.")
    with suppress(_Leave, EOFError, KeyboardInterrupt):
        talk.run()
    talk.say("")
    return talk.save() and (session.game.over or session.game.player in session.people)


class _Talk:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.console = Console(highlight=False, soft_wrap=True)
        self.is_live = sys.stdin is not None and sys.stdin.isatty()
        self.question: Question | None = None
        self.menu = Menu([])
        self.news: list[Paragraph] = []
        # For each viewer, how many moments they have been told of. A resumed game recalls a few.
        self.told: dict[int, int] = {}
        self.first_told = max(0, session.game.now.number + 1 - len(session.seats))
        self.commands: dict[str, Callable[[str], object]] = {
            "help": lambda _: self.say(HELP),
            "moves": lambda _: self.list_moves(self.offers),
            "show": lambda _: self.show_position(whole=True),
            "look": self.look,
            "why": self.why,
            "score": self.score,
            "hint": self.hint,
            "undo": self.undo,
            "keep": lambda name: self.say(keep(session, name.strip('"'))),
            "save": lambda _: self.save(),
            "quit": self.quit,
        }
        if self.is_live:
            with suppress(ImportError):
                import_module("readline")  # Gives `input` a history and cursor keys.

    @property
    def language(self) -> Language:
        return self.session.language

    @property
    def offers(self) -> Sequence[Offer]:
        return self.question.offers if self.question else ()

    @property
    def view(self) -> View:
        return view_of(self.session.game, self.session.viewer, self.language)

    @property
    def players(self) -> list[str]:
        s = self.session.game.position
        return [player_name(s, player, self.language) for player in s.players]

    @property
    def last_word(self) -> str:
        over = self.session.game.over
        said = self.language.phrase("The game is over.")
        return f"{said} {self.view.result}" if over else "The game cannot go on."

    def run(self) -> None:
        shown = None
        self.attempt(self.session.carry_on)
        while True:
            if shown is not self.session.game.now:
                shown = self.session.game.now
                self.show_turn()
            if not self.session.people:
                return
            self.attempt(lambda: self.answer(self.ask(f"{self.session.viewer or ''}> ")))

    def attempt(self, deed: Callable[[], None]) -> None:
        try:
            deed()
        except LudexError as error:
            for found in error.diagnostics:
                self.say(str(found) if found.span else _sentence(found.message, found.help))

    def say(self, text: str) -> None:
        self.print([plain(text)])

    def print(self, lines: Iterable[Text]) -> None:
        self.console.print(Text("\n").join(lines))

    def ask(self, prompt: str) -> str:
        if sys.stdin is None:
            raise _Leave
        line = tidy(input(prompt)).lstrip("\ufeff").strip()
        if not self.is_live:
            self.say(line)
        return line

    def show_turn(self) -> None:
        session = self.session
        if awaited := session.awaited:
            if self.is_live:
                self.console.clear()
                who = printable(self.players[awaited - 1])
                self.ask(f"Pass the keyboard to {who}, then press Enter. ")
            session.take_screen()
        game, viewer = session.game, session.viewer
        self.show_position(whole=game.over)
        since = self.told.get(viewer, self.first_told)
        self.news = log_of(game, viewer, session.reasons, since, language=self.language)
        self.told[viewer] = game.now.number + 1
        self.print([Text(), *screen.news(self.news)])
        self.question = question_of(game, viewer, self.language)
        self.list_moves(self.offers)
        if how := ending_of(game, viewer, self.language):
            self.print(ending.lines(how, self.language))

    def show_position(self, whole: bool) -> None:
        session = self.session
        sitters = [
            "you" if player == session.viewer else f"{seat} bot" * (seat not in (PERSON, AUTOMATIC))
            for player, seat in enumerate(session.seats, 1)
        ]
        self.print(screen.position(self.view, sitters, self.console.width, whole))

    def list_moves(self, offers: Sequence[Offer]) -> None:
        game, viewer = self.session.game, self.session.viewer
        preview = partial(previewed, game, viewer, language=self.language)
        self.menu = Menu.of(offers, preview) if offers else Menu([])
        if self.question is None:
            heading = self.last_word
        elif offers is self.offers:
            heading = f"{self.players[viewer - 1]}: {self.question.prompt}"
        else:
            heading = "Which of these? Type moves to see them all again."
        sites = site_maps(self.menu.entries, self.view, self.console.width)
        self.print([Text(), plain(heading, "bold"), *self.menu.lines(self.language), *sites])
        if self.question and (more := self.question.unlisted):
            self.say(f"Another {more:,} moves are not listed. Type any of them in full.")

    def answer(self, line: str) -> None:
        line = re.sub(rf"^{self.session.viewer}\s*:\s*", "", line, flags=re.IGNORECASE)
        word, _, rest = line.partition(" ")
        command = self.commands.get(word.casefold())
        # A game may have an action with the name of a command; alone, the word is the command.
        if command and not (rest and menu.meant(line, self.offers)) and not self.is_move(line):
            command(rest.strip())
        elif offers := self.menu.numbered(line) or menu.meant(line, self.offers):
            self.take(offers)
        elif self.question is not None:
            game, viewer = self.session.game, self.session.viewer
            help = f"type a number from 1 to {len(self.menu.entries)}, or help"
            self.session.play(typed_move(game, viewer, line, self.commands, help, self.language))
        elif self.is_live:
            self.say(f"{self.last_word} Type undo, keep, why or quit.")
        else:
            raise _Leave

    def is_move(self, line: str) -> bool:
        return any(offer.text == line for offer in self.offers)

    def take(self, offers: Sequence[Offer]) -> None:
        if len(offers) > 1:
            self.list_moves(offers)
        else:
            self.session.play(self.session.game.legal_moves()[offers[0].index])

    def look(self, name: str) -> None:
        view, wanted = self.view, name.strip('"').casefold()
        zones = [zone for side in (view.shared, *view.sides) for zone in side.zones]
        slots = [slot for zone in zones for slot in zone.slots]
        carried = [piece for carrier in (*slots, *zones) for piece in carrier.carried]
        picks = [pick for offer in self.offers for pick in offer.picks]
        faces = [each.face for each in (*slots, *carried, *picks)]
        seen = [face for face in dict.fromkeys(faces) if face]
        found = [face for face in seen if wanted in face.name.casefold()]
        if not found:
            names = [face.name for face in seen]
            raise refusal("you see no piece of that name", suggestion(name, names, otherwise=""))
        hindrances = self.question.hindrances if self.question else {}
        for face in found:
            self.print([screen.in_full(face) + plain(f" {face.note}", "italic")])
            here = (slot.id for slot in slots if slot.face == face)
            for text in dict.fromkeys(text for at in here for text in hindrances.get(at, ())):
                self.say(f"  {text}")

    def why(self, name: str) -> None:
        if not name:
            self.print(screen.news(self.news, with_rules=True))
            return
        view = self.view
        tracks = {t.label.casefold(): t for side in (view.shared, *view.sides) for t in side.tracks}
        mine = (
            t
            for side in (view.shared, *view.sides)
            for t in side.tracks
            if side.player in (0, view.viewer)
        )
        tracks = {track.name.casefold(): track for track in mine} | tracks
        track = tracks.get(name.casefold()) or tracks.get(f"{view.viewer}.{name}".casefold())
        if track is None:
            labels = [each.label.removeprefix(f"{view.viewer}.") for each in tracks.values()]
            raise refusal("say which number", suggestion(name, dict.fromkeys(labels)))
        changes = causes_of(self.session.game, view.viewer, track.label, self.language)
        self.print(screen.causes(track, changes))

    def score(self, _: str) -> None:
        sheet = sheet_of(self.session.game, self.session.viewer, self.language)
        if sheet is None:
            raise refusal("the score cannot be told until the game is over")
        self.print(ending.score_sheet(sheet, self.players, self.language))

    def hint(self, _: str) -> None:
        game, viewer, move = self.session.game, self.session.viewer, self.session.hint()
        outcome = Previews(game.position, viewer, self.language).outcome(move)
        text = text_of(game, viewer, move, self.language)
        self.say(f"Hint: {text}  {menu.outcome_text(outcome, self.language)}")

    def undo(self, _: str) -> None:
        self.session.undo()
        self.first_told = self.session.game.now.number + 1
        self.told.clear()
        self.say("Your last move is taken back.")

    def save(self) -> bool:
        try:
            self.session.ensure_saved()
        except LudexError as error:
            self.say(f"The game could not be written down: {error.diagnostics[0].message}.")
            return False
        self.say(f"The game is saved in {self.session.path}.")
        return True

    def quit(self, _: str) -> None:
        raise _Leave


def _sentence(message: str, help: str | None) -> str:
    return f"{message[:1].upper()}{message[1:]}." + (f"\n{help}" if help else "")
