"""The events paper's Tables 2 to 4, and its upper bound on recall, for one model.

python benchmarks/events_paper.py $DATA/events/cg/devel [--model MODEL]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import torch
from event_baselines import by_rule, exhaustive
from markdown import table

from graphspeak.events.model.extraction import read_block, relation_graphs
from graphspeak.events.model.stored import EventModel
from graphspeak.events.options import ExtractionOptions
from graphspeak.events.runs.blocks import document_blocks
from graphspeak.events.scoring import score_documents
from graphspeak.events.scoring.files import read_gold
from graphspeak.events.scoring.significance import compare_answers

ROUNDS = 15


class Bench:
    """Relation graphs made once, on which each way of finding events is then run."""

    def __init__(self, model, gold):
        self.network, self.calibration, self.gold = model.network, model.calibration, gold
        self.documents, self.graphs = [], []
        for documents in document_blocks(gold):
            block = list(read_block(self.network, documents, ExtractionOptions(entities="given")))
            self.graphs += relation_graphs(self.network, block)
            self.documents += block
        self.analyses = [analysis for graphs in self.graphs for analysis in graphs.analyses]

    def search(self, beam, **changes):
        settings = replace(self.network.settings, **changes)
        return lambda network, graphs: network.search.find(
            graphs.words,
            graphs.pairs,
            graphs.analyses,
            beam=beam,
            threshold=settings.search_threshold,
            least_support=settings.support_threshold,
        )

    def seconds(self, method):
        """Find the events afresh, and return the CPU time."""
        for analysis in self.analyses:
            analysis.events, analysis.scoring_calls, analysis.refusal = [], 0, None
        began = time.process_time()
        for graphs in self.graphs:
            method(self.network, graphs)
        return time.process_time() - began

    def run(self, method, *, filtered=True):
        """The answers, and the number of scoring calls."""
        self.seconds(method)
        calibration = self.calibration if filtered else replace(self.calibration, threshold=0)
        answers = [document.answer(self.network, calibration)[0] for document in self.documents]
        return answers, sum(analysis.scoring_calls for analysis in self.analyses)

    def relative_times(self, methods, *, to):
        """The methods take turns, so that a slow spell of the machine falls on all of them."""
        rounds = [{name: self.seconds(m) for name, m in methods.items()} for _ in range(ROUNDS)]
        return {name: median(times[name] / times[to] for times in rounds) for name in methods}

    def scores(self, answers):
        strict = score_documents(self.gold, answers, strict=True, expand_equiv=True)
        return score_documents(self.gold, answers), strict


def beam_rows(bench):
    for beam in (2**power for power in range(12)):
        answers, calls = bench.run(bench.search(beam))
        primary, strict = bench.scores(answers)
        total = primary.total
        yield beam, total.precision, total.recall, total.f1, strict.events.f1, calls


@torch.inference_mode()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    bench = Bench(EventModel.load(arguments.model), read_gold(arguments.gold))
    beam = bench.network.settings.beam

    table("Table 2", ["Beam", "P", "R", "F1", "Strict F1", "Scoring calls"], beam_rows(bench))

    search = f"Search, beam {beam}"
    methods = {
        search: bench.search(beam),
        "Search, whatever the support": bench.search(beam, support_threshold=0.0),
        "Exhaustive": exhaustive,
        "By rule": by_rule,
    }
    runs = {name: bench.run(m, filtered=m is not by_rule) for name, m in methods.items()}
    scores = {name: bench.scores(answers) for name, (answers, _) in runs.items()}
    times, (ours, _) = bench.relative_times(methods, to=search), runs[search]
    rows = []
    for name, (answers, calls) in runs.items():
        primary, strict = scores[name]
        p = f"{compare_answers(bench.gold, ours, answers).p_value:.4f}"
        rows.append((name, calls, times[name], primary.total.f1, strict.events.f1, p))
    headings = [
        "System",
        "Scoring calls",
        "CPU time / search's",
        "F1",
        "Strict F1",
        "p against search",
    ]
    table("Table 3", headings, rows)

    rows = [
        (name, measure, *(counts.f1 for counts in score.by_structure.values()), score.events.f1)
        for name, pair in scores.items()
        for measure, score in zip(("primary", "strict"), pair, strict=True)
    ]
    table("Table 4", ["System", "Measure", "Nested", "Overlapping", "Flat", "All events"], rows)

    everything = bench.search(beam, search_threshold=0.0, support_threshold=0.0)
    primary, strict = bench.scores(bench.run(everything, filtered=False)[0])
    rows = [(beam, primary.events.recall, strict.events.recall)]
    table("Recall at threshold 0", ["Beam", "Primary", "Strict"], rows)


if __name__ == "__main__":
    main()
