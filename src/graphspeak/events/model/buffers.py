"""From a relation graph to the buffers of the search, bottom-up."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

from graphspeak.events.limits import MAX_CANDIDATES, MAX_DEPTH, MAX_EVENTS
from graphspeak.events.model.structures import Analysis, Edge, Filler, Structure
from graphspeak.events.schema import Schema

Choice = tuple[int, ...]
"""The places in a buffer of an event's arguments, in order. Place 0 is NONE."""


@dataclass(frozen=True, kw_only=True)
class Buffer:
    """A trigger's candidate arguments in the order of the text, and what the schema asks."""

    sentence: int
    trigger: int
    fillers: Sequence[Filler]
    """From place 1 on."""
    chances: Sequence[float]
    """That of the trigger, and then of each filler together with its relation."""
    required: frozenset[int]
    repeating: frozenset[int]

    def __len__(self) -> int:
        return 1 + len(self.fillers)

    def best_support(self) -> float:
        """The highest product of chances that an event of this trigger can have."""
        return self.chances[0] * math.prod(self._best.get(role, 0) for role in self.required)

    def chance_of_only(self, roles: frozenset[int]) -> float:
        """That none of the other roles is filled."""
        return math.prod(1 - best for role, best in self._best.items() if role not in roles)

    def can_go_on(self, roles: frozenset[int], place: int) -> bool:
        """Whether those after `place` can add to an event with these roles, and complete it."""
        later = self._roles_after[place]
        return self.required <= roles | later and not later <= roles - self.repeating

    def structure(self, choice: Choice, probability: float) -> Structure:
        fillers = tuple(self.fillers[place - 1] for place in choice if place)
        return Structure(self.trigger, fillers, probability)

    def choice(self, event: Structure) -> Choice:
        """Where an event's arguments are in the buffer."""
        return tuple(sorted({self._places[filler] for filler in event.fillers})) or (0,)

    @cached_property
    def _best(self) -> dict[int, float]:
        """The chance of each role's likeliest filler."""
        best: dict[int, float] = {}
        for filler, chance in zip(self.fillers, self.chances[1:], strict=True):
            best[filler.role] = max(chance, best.get(filler.role, 0))
        return best

    @cached_property
    def _roles_after(self) -> list[frozenset[int]]:
        after = [frozenset[int]()]
        for filler in reversed(self.fillers):
            after.append(after[-1] | {filler.role})
        return after[::-1]

    @cached_property
    def _places(self) -> dict[Filler, int]:
        return {filler: place for place, filler in enumerate(self.fillers, start=1)}


def buffers_by_level(analyses: Sequence[Analysis], schema: Schema) -> Iterator[list[Buffer]]:
    """The buffers of all sentences, a level of nesting at a time.

    A level's buffers are filled from `analysis.events` as they are when it is asked for, so the
    caller adds the events that it finds before it asks for the next.
    """
    edges = [edges_without_cycles(analysis, schema) for analysis in analyses]
    levels: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, outgoing in enumerate(edges):
        for trigger, level in _levels(outgoing).items():
            levels[level].append((number, trigger))
    events: list[dict[int, list[int]]] = [defaultdict(list) for _ in analyses]
    depths: list[list[int]] = [[] for _ in analyses]
    for level in sorted(levels):
        for analysis, by_trigger, known in zip(analyses, events, depths, strict=True):
            _take_in_events(analysis, by_trigger, known)
        buffers = [
            _buffer(number, trigger, edges[number][trigger], analyses, events[number], schema)
            for number, trigger in levels[level]
        ]
        for buffer in buffers:
            if len(buffer.fillers) > MAX_CANDIDATES:
                refusal = f"a trigger has over {MAX_CANDIDATES:,} candidate arguments"
                analyses[buffer.sentence].refusal = refusal
        if buffers := [b for b in buffers if analyses[b.sentence].refusal is None]:
            yield buffers
    for analysis, by_trigger, known in zip(analyses, events, depths, strict=True):
        _take_in_events(analysis, by_trigger, known)


def _take_in_events(
    analysis: Analysis, by_trigger: dict[int, list[int]], depths: list[int]
) -> None:
    """Index the events that are new since the last level, and check the limits."""
    for number in range(len(depths), len(analysis.events)):
        event = analysis.events[number]
        by_trigger[event.trigger].append(number)
        below = [depths[filler.event] for filler in event.fillers if filler.event is not None]
        depths.append(1 + max(below, default=0))
        if depths[-1] > MAX_DEPTH:
            analysis.refusal = f"events nest more than {MAX_DEPTH} deep"
    if len(depths) > MAX_EVENTS:
        analysis.refusal = f"a sentence has over {MAX_EVENTS:,} events"


def _buffer(
    number: int,
    trigger: int,
    edges: Sequence[Edge],
    analyses: Sequence[Analysis],
    events: dict[int, list[int]],
    schema: Schema,
) -> Buffer:
    mentions, found = analyses[number].mentions, analyses[number].events
    fillers: list[Filler] = []
    chances = [mentions[trigger].probability]
    for edge in sorted(edges, key=lambda e: (mentions[e.argument].key, e.role)):
        chance = edge.probability * mentions[edge.argument].probability
        if schema.is_trigger(mentions[edge.argument].label):
            for event in events[edge.argument]:
                fillers.append(Filler(edge.role, edge.argument, event))
                chances.append(chance * found[event].probability)
        else:
            fillers.append(Filler(edge.role, edge.argument))
            chances.append(chance)
    frame = schema.frames[schema.labels[mentions[trigger].label]]
    slots = {schema.roles.index(role): slot for role, slot in frame.items()}
    return Buffer(
        sentence=number,
        trigger=trigger,
        fillers=fillers,
        chances=chances,
        required=frozenset(role for role, slot in slots.items() if slot.required),
        repeating=frozenset(role for role, slot in slots.items() if slot.repeats),
    )


def edges_without_cycles(analysis: Analysis, schema: Schema) -> dict[int, list[Edge]]:
    """Each trigger's edges, less the least likely edge of any cycle."""
    outgoing: dict[int, list[Edge]] = {
        number: []
        for number, mention in enumerate(analysis.mentions)
        if schema.is_trigger(mention.label)
    }
    for edge in sorted(analysis.edges, key=lambda edge: -edge.probability):
        if not _reaches(outgoing, edge.argument, edge.trigger):
            outgoing[edge.trigger].append(edge)
    return outgoing


def _reaches(outgoing: dict[int, list[Edge]], start: int, goal: int) -> bool:
    seen, frontier = {start}, [start]
    while frontier:
        fresh = {edge.argument for edge in outgoing.get(frontier.pop(), ())} - seen
        seen |= fresh
        frontier.extend(fresh)
    return goal in seen


def _levels(outgoing: dict[int, list[Edge]]) -> dict[int, int]:
    below = {
        trigger: [edge.argument for edge in edges if edge.argument in outgoing]
        for trigger, edges in outgoing.items()
    }
    levels: dict[int, int] = {}
    for trigger in TopologicalSorter(below).static_order():
        levels[trigger] = 1 + max((levels[other] for other in below[trigger]), default=0)
    return levels
