from collections import Counter
from itertools import combinations
from math import prod

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphspeak.events.model.beam import Action, Relations, beam_search, event_embeddings
from graphspeak.events.model.buffers import Buffer
from graphspeak.events.model.structures import Filler

ROLES = st.frozensets(st.integers(0, 2))
CHANCES = st.sampled_from([0.2, 0.6, 0.9])


@st.composite
def buffers(draw):
    roles = draw(st.lists(st.integers(0, 2), max_size=6))
    return Buffer(
        sentence=0,
        trigger=0,
        fillers=[Filler(role, mention) for mention, role in enumerate(roles)],
        chances=draw(st.lists(CHANCES, min_size=len(roles) + 1, max_size=len(roles) + 1)),
        required=draw(ROLES),
        repeating=draw(ROLES),
    )


def every_valid_choice(buffer):
    places = range(1, len(buffer))
    for size in range(len(buffer)):
        for choice in combinations(places, size):
            counts = Counter(buffer.fillers[place - 1].role for place in choice)
            repeated = {role for role, count in counts.items() if count > 1}
            if buffer.required <= counts.keys() and repeated <= buffer.repeating:
                yield choice or (0,)


def relations_of(sizes, moved, waiting):
    ignored = moved[:, Action.IGNORE]
    passed = torch.cat([part.cumsum(dim=0) for part in ignored.split(sizes)]) - ignored
    return Relations([sum(sizes[:n]) for n in range(len(sizes))], moved, passed, waiting)


def random_relations(all_buffers):
    torch.manual_seed(0)
    sizes = [len(buffer) for buffer in all_buffers]
    return relations_of(sizes, torch.randn(sum(sizes), 3, 4), torch.randn(sum(sizes), 4))


def score(embeddings):
    return embeddings @ torch.linspace(-0.5, 0.5, embeddings.shape[1])


def embedded_by_hand(relations, buffer, choice):
    start = relations.starts[buffer]
    structure = relations.moved[start + choice[-1], Action.CONSTRUCT]
    for place in range(choice[-1]):
        action = Action.ADD if place in choice else Action.IGNORE
        structure = structure + relations.moved[start + place, action]
    return torch.cat([structure, relations.waiting[start + choice[-1]]])


@given(st.lists(buffers(), min_size=1, max_size=3))
def test_a_wide_beam_finds_what_enumeration_finds(all_buffers):
    relations = random_relations(all_buffers)
    found = beam_search(all_buffers, relations, score, width=1000, threshold=0)
    expected = {
        (n, choice): embedded_by_hand(relations, n, choice)
        for n, buffer in enumerate(all_buffers)
        for choice in every_valid_choice(buffer)
    }
    assert sorted(event[:2] for event in found.events) == sorted(expected)
    embeddings = event_embeddings(relations, [event[:2] for event in found.events])
    for (n, choice, probability), embedding in zip(found.events, embeddings, strict=True):
        torch.testing.assert_close(embedding, expected[n, choice], atol=1e-5, rtol=0)
        assert probability == pytest.approx(score(embedding[None]).sigmoid().item(), abs=1e-5)


@given(buffers())
def test_a_beam_with_room_scores_only_the_events_that_have_support(buffer):
    def support(choice):
        roles = {buffer.fillers[place - 1].role for place in choice if place}
        chances = list(zip(buffer.fillers, buffer.chances[1:], strict=True))
        omitted = [max(c for f, c in chances if f.role == r) for r, *_ in buffer.fillers]
        absent = {f.role: 1 - best for f, best in zip(buffer.fillers, omitted, strict=True)}
        chosen = prod(buffer.chances[place] for place in {0, *choice})
        return chosen * prod(chance for role, chance in absent.items() if role not in roles)

    relations = random_relations([buffer])
    found = beam_search([buffer], relations, score, width=1000, threshold=0, least_support=0.11)
    expected = [choice for choice in every_valid_choice(buffer) if support(choice) >= 0.11]
    assert sorted(choice for _, choice, _ in found.events) == sorted(expected)
    assert len(found.scored) == len(expected)
    assert all(support(choice) <= buffer.best_support() + 1e-9 for choice in expected)


@given(buffers(), st.randoms(use_true_random=False))
def test_the_gold_actions_rebuild_the_gold_events(buffer, rng):
    gold = [choice for choice in every_valid_choice(buffer) if rng.random() < 0.4]
    relations = random_relations([buffer])
    labelled = beam_search([buffer], relations, score, width=1000, threshold=0, gold=[gold])
    # The random scores are all different, so an oracle can know a gold action by its score.
    logits = torch.cat([torch.empty(0), *labelled.logits])
    right = logits[torch.tensor(labelled.is_gold, dtype=torch.bool)]

    def oracle(embeddings):
        return 18 * ((score(embeddings)[:, None] - right).abs() < 1e-6).any(dim=1) - 9.0

    # A beam that only just holds the gold actions.
    found = beam_search([buffer], relations, oracle, width=max(1, len(gold)), threshold=0.5)
    assert sorted(choice for _, choice, _ in found.events) == sorted(gold)


def test_early_update_stops_where_gold_falls_out_of_the_beam():
    fillers = [Filler(0, mention) for mention in range(4)]
    buffer = Buffer(
        sentence=0,
        trigger=0,
        fillers=fillers,
        chances=[1] * 5,
        required=frozenset(),
        repeating=frozenset({0}),
    )
    # IGNORE always scores highest, so a beam of one loses the gold ADD at the first argument.
    moved = torch.tensor([[1.0], [-1.0], [-2.0]]).expand(5, 3, 1)
    relations = relations_of([5], moved, torch.zeros(5, 1))

    def steps(width):
        found = beam_search(
            [buffer], relations, lambda s: s[:, 0], width=width, threshold=0, gold=[[(1, 4)]]
        )
        return len(found.logits)

    assert (steps(1), steps(100)) == (2, 5)
