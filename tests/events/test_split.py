from dataclasses import replace

import pytest

from graphspeak import Document
from graphspeak.events.history import History
from graphspeak.events.training.split import hold_out

NEW = History(encoder_rate=1e-4)


def documents(name, count, **metadata):
    return [Document(id=f"{name}{n}", text=f"{name} {n}", metadata=metadata) for n in range(count)]


LEARNED, HELD = hold_out(documents("old", 100), 0.1, NEW)
START = NEW.after(learned=LEARNED, held_out=HELD)


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ([*LEARNED, *HELD, *documents("new", 40)], {"again": 10, "new": 4}),
        ([*LEARNED, *documents("new", 20)], {"new": 2}),
        ([*LEARNED, *documents("new", 2)], {"new": 1}),
        ([*LEARNED, *HELD, *documents("new", 400, model="m")], {"again": 10}),
        (documents("new", 20, model="m", reviewed=True), {"new": 2}),
        (documents("new", 20, model="m"), {"new": 2}),
        (HELD, {"again": 1}),
        (LEARNED, {"learned": 9}),
    ],
)
def test_what_is_held_out_is_new_to_the_start_where_it_can_be(corpus, expected):
    rest, held = hold_out(corpus, 0.1, START)
    kinds = ["again" if d in HELD else "learned" if d in LEARNED else "new" for d in held]
    assert {kind: kinds.count(kind) for kind in kinds} == expected
    assert rest == [document for document in corpus if document not in held]


def test_a_document_is_known_by_its_text_and_not_by_its_id():
    known = LEARNED[0]
    assert START.has_learned(replace(known, id="other", text=known.text.replace(" ", "\n")))
    assert not START.has_learned(replace(known, text="other"))


def test_a_document_that_was_learned_later_no_longer_counts_as_held_out():
    later = START.after(learned=HELD[:1], held_out=[])
    assert [later.has_held_out(document) for document in HELD[:2]] == [False, True]
