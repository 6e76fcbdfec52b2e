"""`events extract`, with the bundled model."""

import json
import os
import subprocess
import sys
from concurrent.futures import Future

import pytest

from graphspeak.events.extractor import EventExtractor
from graphspeak.events.formats import read_documents, write_documents
from graphspeak.events.limits import MAX_SENTENCE_TOKENS
from graphspeak.events.runs import extract_documents, extract_files
from graphspeak.events.runs.pool import in_order
from tests.events.runs.samples import contents, write_corpus

TEXT = "Overexpression of p53 inhibits apoptosis."


@pytest.fixture
def extract(cli):
    return lambda *arguments, **options: cli("events", "extract", *arguments, **options)


@pytest.fixture(scope="module")
def extractor():
    return EventExtractor.load()


def test_text_gives_a_listing(extract):
    result = extract("--text", TEXT)
    assert result.status == 0
    assert 'Cell_death "apoptosis"' in result.out


def test_empty_text_is_ordinary(extract):
    assert json.loads(extract("--text", "", "--to", "jsonl").out)["events"] == []


def test_options_reach_the_model(extract):
    def found(*flags):
        return json.loads(extract("-", "--to", "jsonl", *flags, stdin=TEXT).out)

    assert found()["entities"]
    assert not found("--entities", "given")["entities"]
    assert len(found("--min-score", 1)["events"]) < len(found()["events"])


@pytest.mark.parametrize("to", ["jsonl", "listing", "csv", "bioc-json", "standoff", "brat"])
def test_blocks_join_up_as_the_writer_would_write_them(extract, extractor, tmp_path, to):
    corpus = write_corpus(tmp_path / "corpus.jsonl", 3, ids="same")
    assert extract(corpus, "--to", to, "-o", tmp_path / "run").status == 0
    documents = extract_documents(extractor, read_documents(corpus))
    write_documents(documents, tmp_path / "plain", format=to)
    assert contents(tmp_path / "run") == contents(tmp_path / "plain")


def test_printed_and_saved_output_are_the_same(extract, corpus, tmp_path):
    extract(corpus, "-o", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == extract(corpus, "--to", "jsonl").out


def test_a_gold_answer_beside_the_text_changes_nothing(extract, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.a1").write_text("T1\tGene_or_gene_product 18 21\tp53\n")
    alone = extract(tmp_path, "--to", "jsonl")
    (tmp_path / "a.a2").write_text("T2\tBinding 22 30\tinhibits\nE1\tBinding:T2 Theme:T1\nbroken")
    assert extract(tmp_path, "--to", "jsonl") == alone


def test_bad_documents_and_files_are_set_aside(extract, corpus, tmp_path):
    (tmp_path / "long.txt").write_text("a " * (MAX_SENTENCE_TOKENS + 1))
    (tmp_path / "paper.txt").write_bytes(b"%PDF-1.7")
    result = extract(tmp_path, "--to", "jsonl")
    assert result.status == 3
    assert [json.loads(line)["id"][0] for line in result.out.splitlines()] == ["d"] * 5
    for reason in ("corpus.jsonl, line 3", "document long", "is a PDF", "with 3 set aside"):
        assert reason in result.err


def test_a_document_that_trips_the_extractor_does_not_end_the_run(extract, tmp_path, monkeypatch):
    working = EventExtractor.extract_block

    def faulty(self, documents, *arguments, **options):
        if any(document.id == "d1" for document in documents):
            raise IndexError("out of range")
        return working(self, documents, *arguments, **options)

    monkeypatch.setattr(EventExtractor, "extract_block", faulty)
    result = extract(write_corpus(tmp_path / "corpus.jsonl", 3), "--to", "jsonl")
    assert [json.loads(line)["id"] for line in result.out.splitlines()] == ["d0", "d2"]
    assert result.status == 3
    assert "document d1: a fault in graphspeak (IndexError" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "no such file"),
        (["empty"], "holds no documents"),
        (["paper.txt"], "is a PDF"),
        (["good.txt", "--model", "empty"], "has no graphspeak.json"),
        (["good.txt", "--device", "abacus"], "no device 'abacus'"),
        (["good.txt", "--from", "docx"], "cannot read 'docx'"),
        (["-", "--resume"], "cannot work from a pipe"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(extract, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "paper.txt").write_bytes(b"%PDF-1.7")
    (tmp_path / "good.txt").write_text(TEXT)
    before = contents(tmp_path)
    result = extract(*arguments, "-o", "out.jsonl")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert cause in result.err
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "arguments", [[], ["a.txt", "--text", "b"], ["a.txt", "--workers", 2, "--scheduler", "s"]]
)
def test_wrong_usage(extract, arguments):
    assert extract(*arguments).status == 2


def test_output_is_replaced_only_when_asked_and_is_never_read(extract, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    command = tmp_path, "-o", tmp_path / "out.jsonl"
    assert [extract(*command, *flag).status for flag in ([], [], ["--overwrite"])] == [0, 1, 0]
    assert contents(tmp_path / "out.jsonl").count(b"\n") == 1
    assert sorted(contents(tmp_path)) == ["a.txt", "out.jsonl"]


def test_the_input_and_special_files_are_never_replaced(extract, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    in_place = extract(tmp_path, "--to", "brat", "-o", tmp_path, "--overwrite")
    assert "is both input and output" in in_place.err
    os.mkfifo(tmp_path / "pipe.jsonl")
    special = extract(tmp_path / "a.txt", "-o", tmp_path / "pipe.jsonl", "--overwrite")
    assert "is not a plain file" in special.err


def test_progress_gives_the_rate_and_the_share_of_one_file(tmp_path):
    corpus, calls = write_corpus(tmp_path / "corpus.jsonl", 21), []
    extract_files([corpus], tmp_path / "out.jsonl", progress=lambda *call: calls.append(call))
    stages, done, totals = zip(*calls, strict=True)
    assert stages[1].startswith("2 documents, ")
    assert stages[1].endswith(" a second")
    assert set(totals) == {corpus.stat().st_size}
    assert list(done) == sorted(done)
    assert done[0] == 0 < done[1] < done[-1] == totals[0]


def test_the_block_size_decides_how_much_is_saved_at_a_time(extract, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", 6)
    assert extract(corpus, "-o", tmp_path / "out.jsonl", "--block-size", 24_000).status == 0
    assert json.loads((tmp_path / ".out.jsonl.run/checkpoint.json").read_text())["blocks"] == 2
    refused = extract(corpus, "-o", tmp_path / "out.jsonl", "--resume")
    assert (refused.status, "options" in refused.err) == (1, True)


MANY_SHAPES = """
import psutil, torch
from graphspeak.events.runs import extract_text

extract_text("p53 inhibits growth.")
lstm, before = torch.nn.LSTM(16, 8), psutil.Process().memory_info().rss
with torch.inference_mode():
    for shape in range(1600):
        lstm(torch.zeros(1 + shape // 40, 1 + shape % 40, 16))
print((psutil.Process().memory_info().rss - before) >> 20)
"""


def test_the_kernels_of_ever_new_shapes_do_not_pile_up():
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ONEDNN")}
    printed = subprocess.check_output([sys.executable, "-c", MANY_SHAPES], env=environment)
    assert int(printed.split()[-1]) < 150


def test_work_in_flight_is_bounded():
    made = []

    class Unfinished(Future):
        def result(self):
            return made.index(self)

    def futures():
        for _ in range(9):
            made.append(Unfinished())
            yield made[-1]

    in_flight = [len(made) - result for result in in_order(futures(), limit=lambda: 4)]
    assert in_flight == [4, 4, 4, 4, 4, 4, 3, 2, 1]
