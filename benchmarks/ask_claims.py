"""The precision and recall of claims, by confidence.

python benchmarks/ask_claims.py $DATA [--model MODEL] [--tuning-only]

The first table is for choosing a default: the part of CG train that the model held out, with
BioRED dev beside it. CG devel and BioRED test are only reported.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import markdown
from scipy.stats import binomtest

from graphspeak.ask.claims import Assertion
from graphspeak.ask.query import DEFAULT_CONFIDENCE
from graphspeak.ask.store import EventStore
from graphspeak.bundled import EVENTS_MODEL
from graphspeak.events.document import Document
from graphspeak.events.effects.spelling import plain_identifier, spelling_key
from graphspeak.events.formats import read_documents
from graphspeak.storage.manifest import fingerprint, read_manifest

THRESHOLDS = [step / 20 for step in range(7, 17)]
REPORTED = (DEFAULT_CONFIDENCE, 0.45, 0)
BIORED_SIGNS = {"Positive_Correlation": "increases", "Negative_Correlation": "decreases"}


@dataclass
class Claim:
    """An asserted effect in one document, however many sentences give it."""

    document: str
    assertion: Assertion
    confidence: float
    genes: bool
    names: list[set[str]]
    """The spelling keys of each end, as two stores may name one group differently."""
    identifiers: list[set[str]]

    def has_ends_of(self, other):
        return all(a & b for a, b in zip(self.names, other.names, strict=True))

    def equals(self, other):
        fields = ("cause_process", "sign", "process")
        same = all(getattr(self.assertion, f) == getattr(other.assertion, f) for f in fields)
        return same and self.has_ends_of(other)


def stored_claims(documents, **options):
    """Index the documents, and read their claims back."""
    with tempfile.TemporaryDirectory() as folder:
        store = EventStore.open(Path(folder, "store.duckdb"), create=True)
        store.index(documents, **options)
        with duckdb.connect(store.path, read_only=True) as connection:
            rows = connection.execute(
                f"""SELECT document, max(confidence),
                           bool_or(cause_kind = 'gene' AND target_kind = 'gene'),
                           list(cause_text) || list(cause_long_form) || [cause],
                           list(target_text) || list(target_long_form) || [target],
                           list(cause_identifier), list(target_identifier),
                           {", ".join(Assertion._fields)}
                    FROM effects WHERE NOT negated
                    GROUP BY document, {", ".join(Assertion._fields)}"""
            ).fetchall()
    return [
        Claim(
            row[0],
            Assertion(*row[7:]),
            *row[1:3],
            names=[{spelling_key(name) for name in names if name} for names in row[3:5]],
            identifiers=[set(re.findall("[^,]+", ",".join(filter(None, i)))) for i in row[5:7]],
        )
        for row in rows
    ]


def percent(part, whole):
    return 100 * part / whole if whole else float("nan")


class Corpus:
    """Claims from raw text against the claims of gold events."""

    HEADER = (
        *("Claims", "Gold", "Precision", "Recall"),
        *("Same ends", "Opposite sign", "Any other sign"),
    )

    def __init__(self, gold, model):
        self.gold = stored_claims(gold, extract="never")
        _add_equivalents(self.gold, gold)
        self.predicted = stored_claims((Document(id=d.id, text=d.text) for d in gold), model=model)

    def row(self, threshold, *, genes=False):
        def chosen(claims):
            return [c for c in claims if c.confidence >= threshold and (c.genes or not genes)]

        answers, gold = chosen(self.predicted), chosen(self.gold)
        all_gold, all_answers = (
            _by_document(claims, threshold) for claims in (self.gold, self.predicted)
        )
        right = sum(any(map(claim.equals, all_gold[claim.document])) for claim in answers)
        found = sum(any(map(claim.equals, all_answers[claim.document])) for claim in gold)
        signs = [
            (claim.assertion.direction, directions)
            for claim in answers
            if (
                directions := {
                    other.assertion.direction
                    for other in all_gold[claim.document]
                    if claim.has_ends_of(other)
                }
            )
        ]
        wrong = [{sign, *others} for sign, others in signs if sign not in others]
        opposite = sum(both >= {"increases", "decreases"} for both in wrong)
        return (
            *(len(answers), len(gold), percent(right, len(answers)), percent(found, len(gold))),
            *(len(signs), percent(opposite, len(signs)), percent(len(wrong), len(signs))),
        )


class BioRed:
    """Pairs of identifiers with a claim, against relations, which have no direction."""

    HEADER = ("Pairs", "Related", "Signed in both", "Signs agree", "Recall of signed relations")

    def __init__(self, path, model):
        documents = list(read_documents(path))
        self.predicted = stored_claims(documents, model=model)
        self.relations = {
            (
                d.id,
                frozenset(plain_identifier([r.attributes[f"entity{n}"]]) for n in (1, 2)),
            ): r.type
            for d in documents
            for r in d.relations
        }

    def row(self, threshold):
        signs = {}  # A pair takes the sign of its surest signed claim.
        for claim in sorted(self.predicted, key=lambda c: (c.confidence, c.assertion.direction)):
            causes, targets = claim.identifiers
            for pair in (frozenset((a, b)) for a in causes for b in targets if a != b):
                key, sign = (claim.document, pair), claim.assertion.direction
                if claim.confidence >= threshold and (sign != "regulates" or key not in signs):
                    signs[key] = sign
        gold = {key: BIORED_SIGNS[t] for key, t in self.relations.items() if t in BIORED_SIGNS}
        both = [key for key, sign in signs.items() if key in gold and sign != "regulates"]
        agree = sum(signs[key] == gold[key] for key in both)
        related = len(signs.keys() & self.relations.keys())
        return (
            *(len(signs), percent(related, len(signs))),
            *(len(both), percent(agree, len(both)), percent(agree, len(gold))),
        )


def _add_equivalents(claims, documents):
    """As in the official scoring, any member of a gold `Equiv` set stands for the others."""
    sets = {
        d.id: [{spelling_key(d[ref].text) for ref in members} for members in d.equivalences]
        for d in documents
    }
    for claim in claims:
        for names in claim.names:
            names.update(*[members for members in sets[claim.document] if members & names])


def _by_document(claims, threshold):
    grouped = defaultdict(list)
    for claim in claims:
        if claim.confidence >= threshold:
            grouped[claim.document].append(claim)
    return grouped


def least_precision(held_out, threshold):
    """The lower end of the 95% Wilson interval: a few dozen documents give a noisy estimate."""
    claims, _, precision, *_ = held_out.row(threshold)
    if not claims:
        return float("nan")
    return (
        100 * binomtest(round(claims * precision / 100), claims).proportion_ci(method="wilson").low
    )


table = partial(markdown.table, digits=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, default=EVENTS_MODEL)
    parser.add_argument("--tuning-only", action="store_true", help="leave the test sets unread")
    options = parser.parse_args()
    data, model = options.data, options.model
    biored = str(data / "formats/pubtator/biored-{}.pubtator.xz")

    held = set(read_manifest(model)["training"]["held_out"])
    documents = [d for d in read_documents(data / "events/cg/train") if d.id in held]
    if not documents:
        parser.error("the model held out no part of CG train")
    held_out, dev = Corpus(documents, model), BioRed(biored.format("dev"), model)
    header = (
        "Confidence",
        *Corpus.HEADER[:4],
        "At least",
        "BioRED pairs",
        "Related",
        "Signs agree",
    )
    rows = [
        (
            f"{t:.2f}",
            *held_out.row(t)[:4],
            least_precision(held_out, t),
            *(dev.row(t)[column] for column in (0, 1, 3)),
        )
        for t in THRESHOLDS
    ]
    table(
        f"Model {fingerprint(model)}: {len(documents)} held-out documents, BioRED dev", header, rows
    )
    if options.tuning_only:
        return

    devel = Corpus(list(read_documents(data / "events/cg/devel")), model)
    rows = [
        (name, f"{threshold:g}", *devel.row(threshold, genes=genes))
        for threshold in REPORTED
        for name, genes in (("all", False), ("gene to gene", True))
    ]
    table("CG devel, from raw text", ("", "Confidence", *Corpus.HEADER), rows)
    test = BioRed(biored.format("test"), model)
    rows = [(f"{threshold:g}", *test.row(threshold)) for threshold in REPORTED]
    table("BioRED test, with its entities", ("Confidence", *BioRed.HEADER), rows)


if __name__ == "__main__":
    main()
