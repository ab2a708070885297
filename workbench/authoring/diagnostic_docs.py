"""`ludex check --explain`: what each diagnostic code means, with a wrong and a right example."""

import textwrap
import tomllib
from collections.abc import Mapping
from functools import cache

from attrs import Factory, frozen

from ...dsl.modules.files import SHIPPED


@frozen
class Code:
    name: str
    meaning: str
    wrong: str
    right: str
    severity: str = "error"
    # The command that meets it, run on the example as `mine.rules`.
    command: str = "check mine.rules"
    # Other files that lie beside both examples, by name.
    beside: Mapping[str, str] = Factory(dict[str, str])
    # The command that goes with the right example, if that is where the difference lies.
    right_command: str | None = None
    # What else must be so, for a code that is about the machine, such as a port that is taken.
    when: str = ""

    def as_json(self) -> dict[str, object]:
        about = {"code": self.name, "severity": self.severity, "meaning": self.meaning.strip()}
        commands = {"command": self.command, "right_command": self.right_command or self.command}
        examples = {"wrong": self.wrong, "right": self.right, "beside": self.beside}
        return {**about, **examples, **commands, "when": " ".join(self.when.split())}

    def __str__(self) -> str:
        sections = {f"With {name} beside it:": text for name, text in self.beside.items()}
        if self.wrong == self.right:
            sections["With mine.rules:"] = self.wrong
            sections["Wrong:"] = f"ludex {self.command}"
            sections["Right:"] = f"ludex {self.right_command}"
        else:
            sections[f"Wrong (ludex {self.command}):"] = self.wrong
            sections[f"Right (ludex {self.right_command}):" if self.right_command else "Right:"] = (
                self.right
            )
        examples = (
            f"{title}\n\n{textwrap.indent(text.strip(), '    ')}"
            for title, text in sections.items()
        )
        prose = [self.meaning, *[f"For example: {self.when}"] * bool(self.when)]
        paragraphs = (textwrap.fill(" ".join(text.split()), 88) for text in prose)
        return "\n\n".join([f"{self.severity}[{self.name}]", *paragraphs, *examples])


@cache
def codes() -> dict[str, Code]:
    # The examples are in a shipped game's words, so they live with the games.
    entries = tomllib.loads((SHIPPED / "diagnostics.toml").read_text(encoding="utf-8"))
    return {name: Code(name, **entry) for name, entry in entries.items()}
