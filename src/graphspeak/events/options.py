"""What a caller may choose about an extraction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from graphspeak.storage.errors import GraphspeakError

EntityMode = Literal["auto", "given", "predict"]

BLOCK_CHARACTERS = 16_000
"""About a dozen abstracts: enough to batch by length, and a second or two to lose in a kill."""


@dataclass(frozen=True, kw_only=True)
class ExtractionOptions:
    entities: EntityMode = "auto"
    entity_types: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Changes to the table that maps the types of supplied entities to the model's."""
    beam: int | None = None
    """The width of the search; None for the model's own."""
    min_score: float = 0.0
    """Leave out the events below this confidence, and those built on them."""
    search_only: bool = False
    """Take triggers and relations from the input, as another system's `T` and `R` lines."""
    block_size: int = BLOCK_CHARACTERS
    """How many characters of a stream of documents are extracted, and saved, together."""

    def __post_init__(self) -> None:
        if self.entities not in get_args(EntityMode):
            raise GraphspeakError(
                f"unknown entity mode '{self.entities}'", remedy="choose auto, given or predict"
            )
        if self.beam is not None and self.beam < 1:
            raise GraphspeakError(f"a beam of {self.beam} holds nothing", remedy="give 1 or more")
        if self.block_size < 1:
            raise GraphspeakError(f"no block has {self.block_size} characters", remedy="give more")
        if not 0 <= self.min_score <= 1:
            raise GraphspeakError(f"no score is {self.min_score}", remedy="give one from 0 to 1")
