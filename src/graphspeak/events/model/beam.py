"""The beam search of the paper's section 2.2, over many triggers at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from graphspeak.events.model.buffers import Buffer, Choice
from graphspeak.events.model.layers import indices

# A score is the chance that all actions so far are right, so a state this far below the threshold
# will not lead to an event, and is not worth expanding.
_HOPELESS = 0.1


class Action(IntEnum):
    IGNORE = 0
    ADD = 1
    CONSTRUCT = 2


@dataclass(frozen=True)
class Relations:
    """The embedded candidates of a list of buffers, end to end."""

    starts: Sequence[int]
    """Where each buffer begins."""
    moved: Tensor
    """`(candidates, actions, size)`: what a candidate adds to the structure S under an action."""
    passed: Tensor
    """`(candidates, size)`: S on reaching that candidate, if all before it were ignored."""
    waiting: Tensor
    """`(candidates, size)`: the buffer B, once that candidate has left it."""


class _State(NamedTuple):
    """An action on the candidate at `place`, after those at `added` were added."""

    buffer: int
    added: Choice
    place: int
    action: Action
    roles: frozenset[int] = frozenset()
    support: float = 1.0
    """The product of the chances of the trigger and of the arguments so far."""
    gold: Sequence[Choice] = ()
    """In training, the gold events that these actions lead to."""

    @property
    def choice(self) -> Choice:
        return self.added if self.action is Action.IGNORE else (*self.added, self.place)


@dataclass
class Found:
    events: list[tuple[int, Choice, float]] = field(default_factory=list)
    """Each with the number of its buffer, and its score."""
    scored: list[int] = field(default_factory=list)
    """The buffer of every action that was scored."""
    logits: list[Tensor] = field(default_factory=list)
    is_gold: list[bool] = field(default_factory=list)


def beam_search(
    buffers: Sequence[Buffer],
    relations: Relations,
    score: Callable[[Tensor], Tensor],
    *,
    width: int,
    threshold: float,
    least_support: float = 0.0,
    gold: Sequence[Sequence[Choice]] | None = None,
) -> Found:
    """Find the events of each buffer. `score` takes event embeddings [S; B] to logits.

    A beam with room for all its states needs no ranking, so only its events are scored, at the end.
    With `gold` every action is scored, and a buffer's search stops as soon as a gold action falls
    out of its beam.
    """
    found = Found()

    def scored(states: Sequence[_State]) -> Iterator[tuple[_State, float]]:
        if not states:
            return iter(())
        found.logits.append(score(_embeddings(relations, states)))
        found.scored.extend(state.buffer for state in states)
        found.is_gold.extend(bool(state.gold) for state in states)
        return zip(states, found.logits[-1].detach().sigmoid().tolist(), strict=True)

    beams = [
        [_State(n, (), -1, Action.IGNORE, support=buffer.chances[0], gold=gold[n] if gold else ())]
        for n, buffer in enumerate(buffers)
    ]
    events: list[tuple[_State, float]] = []
    unscored: list[_State] = []
    while beams:
        grown = [_successors(beam, buffers[beam[0].buffer], least_support) for beam in beams]
        beams, crowded = [], []
        for states in grown:
            if gold or len(states) > width:
                crowded.append(states)
            else:
                unscored += [state for state in states if state.action is Action.CONSTRUCT]
                beams.append([state for state in states if state.action is not Action.CONSTRUCT])
        scores = scored([state for states in crowded for state in states])
        for states in crowded:
            beams.append([])
            for state, chance in _best(islice(scores, len(states)), width):
                if state.action is Action.CONSTRUCT:
                    events.append((state, chance))
                elif state.gold or chance >= _HOPELESS * threshold:
                    beams[-1].append(state)
        beams = list(filter(None, beams))
    events += scored(unscored)
    found.events = [(s.buffer, s.choice, chance) for s, chance in events if chance >= threshold]
    return found


def _successors(beam: Sequence[_State], buffer: Buffer, least_support: float) -> list[_State]:
    """The actions on the next candidate after which the schema can still be met."""
    number, place = beam[0].buffer, beam[0].place + 1
    states = []
    for state in beam:
        added, roles, support, gold = state.choice, state.roles, state.support, state.gold
        depth, choice = len(added), (*added, place)
        if buffer.can_go_on(roles, place):
            ahead = gold and [event for event in gold if event[depth] > place]
            states.append(_State(number, added, place, Action.IGNORE, roles, support, ahead))
        if place:
            role, support = buffer.fillers[place - 1].role, support * buffer.chances[place]
            if support < least_support or (role in roles and role not in buffer.repeating):
                continue
            roles |= {role}
            if buffer.can_go_on(roles, place):
                ahead = gold and [e for e in gold if e[depth] == place and e != choice]
                states.append(_State(number, added, place, Action.ADD, roles, support, ahead))
        if buffer.required <= roles and support * buffer.chance_of_only(roles) >= least_support:
            reached = [choice] if choice in gold else []
            states.append(_State(number, added, place, Action.CONSTRUCT, roles, support, reached))
    return states


def _best(scored: Iterator[tuple[_State, float]], width: int) -> list[tuple[_State, float]]:
    """The best states of a buffer; none, where a gold one is not among them (early update)."""
    ranked = sorted(scored, key=lambda pair: -pair[1])
    return [] if any(state.gold for state, _ in ranked[width:]) else ranked[:width]


def event_embeddings(relations: Relations, events: Sequence[tuple[int, Choice]]) -> Tensor:
    """`(events, 2 * size)`: [S; B] after the actions that construct each `(buffer, choice)`."""
    states = [_State(n, choice[:-1], choice[-1], Action.CONSTRUCT) for n, choice in events]
    return _embeddings(relations, states)


def _embeddings(relations: Relations, states: Sequence[_State]) -> Tensor:
    """S is a sum of moves: that of ignoring all so far, corrected for the few that were added."""
    moved, starts = relations.moved, relations.starts
    moves = [(starts[state.buffer] + state.place, state.action) for state in states]
    candidates, actions = indices(moves, moved).view(-1, 2).T
    pairs = [(n, starts[s.buffer] + place) for n, s in enumerate(states) for place in s.added]
    owners, added = indices(pairs, moved).view(-1, 2).T
    structures = (relations.passed[candidates] + moved[candidates, actions]).index_add(
        0, owners, moved[added, Action.ADD] - moved[added, Action.IGNORE]
    )
    return torch.cat([structures, relations.waiting[candidates]], dim=1)
