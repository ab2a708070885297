"""What the expert has learnt. It is all by name, so it serves any rules that share the names."""

import json
import lzma
import sys
from array import array
from collections.abc import Mapping
from typing import NamedTuple

from attrs import Factory, frozen

# As in `network.c`.
WIDTH = 64
# A weight is kept as a whole number of these.
STEP = 1 / 512
# Raise it whenever the weights of a name come to mean something else.
FORMAT = 1

# A site and a trait; or a plain feature, or a part of the network, and "".
RowName = tuple[str, str]


class Unit(NamedTuple):
    """What is usual for a number, in 65,536ths."""

    mean: int
    spread: int


@frozen(eq=False)
class Knowledge:
    rows: Mapping[RowName, "array[int]"] = Factory(dict[RowName, "array[int]"])
    units: Mapping[str, Unit] = Factory(dict[str, Unit])

    def as_bytes(self) -> bytes:
        """A line of JSON with the names, then the weights, all compressed."""
        names = sorted(self.rows)
        weights = array("h", b"".join(self.rows[name].tobytes() for name in names))
        head = json.dumps({"format": FORMAT, "units": self.units, "rows": names}, sort_keys=True)
        return lzma.compress(head.encode() + b"\n" + _little_endian(weights).tobytes(), preset=1)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Knowledge":
        """Raises ValueError if it is damaged, or of another format."""
        try:
            line, _, rest = lzma.decompress(content).partition(b"\n")
        except lzma.LZMAError as error:
            raise ValueError(error) from None
        head, weights = json.loads(line), _little_endian(array("h", rest))
        if head["format"] != FORMAT or len(weights) != WIDTH * len(head["rows"]):
            raise ValueError("it is of another format")
        rows = {
            (site, trait): weights[WIDTH * n : WIDTH * (n + 1)]
            for n, (site, trait) in enumerate(head["rows"])
        }
        return cls(rows, {name: Unit(*unit) for name, unit in head["units"].items()})


def _little_endian(weights: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        weights.byteswap()
    return weights
