"""What is asked of a store, whether it came as a question or as flags."""

from dataclasses import dataclass

from graphspeak.events.effects.effect import SIGNS
from graphspeak.events.effects.meanings import read_meanings
from graphspeak.storage.errors import GraphspeakError

DEFAULT_CONFIDENCE = 0.6
"""benchmarks/ask_claims.py gives its precision on documents that the bundled model held out."""

KIND_NOUNS = {
    "gene": ("gene", "protein", "enzyme", "kinase", "factor", "cytokine", "receptor"),
    "chemical": ("chemical", "drug", "compound", "small molecule", "metabolite"),
    "disease": ("disease", "cancer", "tumor", "disorder"),
    "cell": ("cell", "cell line", "cell type"),
    "organism": ("organism", "species"),
    "anatomy": ("tissue", "organ"),
    "variant": ("variant",),
    "process": ("process", "processe"),
}


@dataclass(frozen=True, kw_only=True)
class Query:
    """A query that names nothing asks for every claim."""

    cause: str | None = None
    target: str | None = None
    about: str | None = None
    """A name at either end."""
    sign: str | None = None
    """increases or decreases; None or regulates for any sign."""
    link: bool = False
    """Ask for the ways from the cause to the target through one other name."""
    kind: str | None = None
    """The kind of thing asked for: the end that is not named, or the middle of a link."""

    def __post_init__(self) -> None:
        if self.sign not in (None, *SIGNS.values()):
            remedy = "choose increases, decreases or regulates"
            raise GraphspeakError(f"unknown sign '{self.sign}'", remedy=remedy)
        if self.about and (self.cause or self.target):
            raise GraphspeakError(
                "--about takes no cause or target", remedy="give one or the other"
            )
        if self.link and (not (self.cause and self.target) or self.sign):
            raise GraphspeakError("--link needs a cause and a target, and takes no sign")

    @property
    def direction(self) -> str | None:
        return None if self.sign == SIGNS[0] else self.sign

    def __str__(self) -> str:
        verb = self.direction or "affects"
        what = f"what ({self.kind})" if self.kind else "what"
        if self.link:
            return f"{what} links {self.cause} to {self.target} in two steps"
        if self.cause and self.target:
            return f"whether {self.cause} {verb} {self.target}"
        if self.cause or self.target:
            return f"{what} {self.cause} {verb}" if self.cause else f"{what} {verb} {self.target}"
        if self.about:
            return f"{what} {verb} {self.about}, and {what} {self.about} {verb}"
        return f"{what} {verb} {what}"


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which evidence counts, and how much of it is given."""

    since: int | None = None
    until: int | None = None
    publication_type: str | None = None
    retracted: bool = False
    """Count retracted papers too."""
    min_confidence: float = DEFAULT_CONFIDENCE
    limit: int | None = 50
    """The most claims to give; None for all."""
    quotes: int = 20
    """The most sentences to give for a claim, and against it."""

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise GraphspeakError(f"no confidence is {self.min_confidence}", remedy="give 0 to 1")
        if self.since and self.until and self.since > self.until:
            cause = f"no year is from {self.since} until {self.until}"
            raise GraphspeakError(cause, remedy="swap them")
        if self.quotes < 1 or (self.limit is not None and self.limit < 1):
            raise GraphspeakError("an answer cannot hold less than one", remedy="give 1 or more")

    def __str__(self) -> str:
        parts = (
            self.since and f"from {self.since}",
            self.until and f"until {self.until}",
            self.publication_type and f"in papers of the type {self.publication_type}",
            self.retracted and "retracted papers included",
        )
        return ", ".join(part for part in parts if part)


def kind_named(word: str) -> str:
    """The kind that a noun or an entity type names: "drugs" and `Simple_chemical` are chemicals."""
    nouns = (word.lower(), word.lower().removesuffix("s"))
    kinds = (kind for kind, names in KIND_NOUNS.items() if any(noun in names for noun in nouns))
    return next(kinds, None) or read_meanings().kind(word)
