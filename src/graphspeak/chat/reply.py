"""What goes into a chatbot and what comes out. Plain data, shared by every back end."""

import math
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from graphspeak.storage.errors import GraphspeakError

if TYPE_CHECKING:
    from graphspeak.graph.subgraph import Subgraph

Role = Literal["system", "user", "assistant"]
FinishReason = Literal["stop", "length"]


@dataclass(frozen=True)
class Turn:
    role: Role
    text: str


def with_system_message(history: tuple[Turn, ...], text: str | None) -> tuple[Turn, ...]:
    """The history, opened by this system message unless it has one of its own."""
    if not text or any(turn.role == "system" for turn in history):
        return history
    return (Turn("system", text), *history)


@dataclass(frozen=True)
class Prompt:
    """A post to answer, and the turns before it, oldest first."""

    post: str
    history: tuple[Turn, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Decoding:
    """How a reply is drawn. A setting left at None is the model's own."""

    max_tokens: int | None = None
    temperature: float | None = None
    """0 always takes the likeliest token."""
    top_p: float | None = None
    stop: tuple[str, ...] = ()
    """The reply ends before the first of these strings."""
    seed: int | None = None
    """None gives another reply each time."""
    steer: float | None = None
    """How strongly the reply is drawn towards the graph's concepts; 0 for not at all."""

    def __post_init__(self) -> None:
        stop = (self.stop,) if isinstance(self.stop, str) else self.stop
        object.__setattr__(self, "stop", tuple(text for text in stop if text))
        if self.max_tokens is not None and self.max_tokens < 1:
            raise GraphspeakError(f"max_tokens is {self.max_tokens}", remedy="give 1 or more")
        if self.top_p is not None and not 0 <= self.top_p <= 1:
            raise GraphspeakError(f"top_p is {self.top_p}", remedy="give a number from 0 to 1")
        for name, value in (("temperature", self.temperature), ("steer", self.steer)):
            if value is not None and not 0 <= value < math.inf:
                raise GraphspeakError(f"{name} is {value}", remedy="give 0 or more")

    def over(self, defaults: Self) -> Self:
        """These settings, with those left open taken from `defaults`."""
        open_names = [field.name for field in fields(self) if getattr(self, field.name) is None]
        return replace(self, **{name: getattr(defaults, name) for name in open_names})


@dataclass(frozen=True)
class ConceptPath:
    """A concept of the reply, and the edges that lead to it from the post or an earlier turn."""

    concept: str
    path: tuple[tuple[str, str, str], ...]
    """Head, relation and tail of each edge."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    post: str
    text: str
    concepts: tuple[ConceptPath, ...]
    """The concepts of the subgraph that are in the reply and not in the post."""
    subgraph: "Subgraph"
    prompt_tokens: int
    reply_tokens: int
    finish_reason: FinishReason

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        concepts = [
            {"concept": used.concept, "path": [list(edge) for edge in used.path]}
            for used in self.concepts
        ]
        return {"post": self.post, "reply": self.text, "concepts": concepts}


@dataclass(frozen=True, kw_only=True)
class Likelihood:
    """How likely a model finds a given response: an entry per token, the end mark included."""

    log_probabilities: tuple[float, ...]
    """Natural logarithms under the whole model; they give the true perplexity."""
    gateless: tuple[float, ...]
    """The paper's kind: under the copy distribution where `copyable` and under the vocabulary's
    elsewhere, with the gate's choice given for free. The same as above for a model with no gate."""
    copyable: tuple[bool, ...]
    """Whether the token is a concept of the subgraph."""
