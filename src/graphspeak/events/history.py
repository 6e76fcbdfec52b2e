"""What a model hands on to the training runs that start from it."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from graphspeak.events.document import Document


@dataclass(frozen=True, kw_only=True)
class History:
    """Documents are known by a digest of their text, as ids recur in unrelated corpora."""

    encoder_rate: float
    """The rate that suits its encoder, before any retraining lowered it."""
    learned: frozenset[str] = frozenset()
    held_out: frozenset[str] = frozenset()

    def has_learned(self, document: Document) -> bool:
        return _digest(document) in self.learned

    def has_held_out(self, document: Document) -> bool:
        return _digest(document) in self.held_out

    def after(self, *, learned: Iterable[Document], held_out: Iterable[Document]) -> Self:
        known = self.learned.union(map(_digest, learned))
        return replace(
            self, learned=known, held_out=self.held_out.union(map(_digest, held_out)) - known
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"learned": sorted(self.learned), "held_out": sorted(self.held_out)}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(
            encoder_rate=value["encoder_rate"],
            learned=frozenset(value["learned"]),
            held_out=frozenset(value["held_out"]),
        )


def _digest(document: Document) -> str:
    # Formats differ in the space between a title and its abstract.
    text = "".join(document.text.split())
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
