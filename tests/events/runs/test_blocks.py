import json

import pytest

from graphspeak.events.formats import read_documents
from graphspeak.events.formats.finding import find_inputs
from graphspeak.events.runs.blocks import Corpus, document_blocks
from tests.events.runs.samples import write_corpus


def summary(blocks):
    return [([d.id for d in b.documents], [p.place for p in b.problems]) for b in blocks]


@pytest.fixture
def files(tmp_path):
    write_corpus(tmp_path / "a.jsonl", 3, broken=[1, 2], ids="a{}")
    write_corpus(tmp_path / "b.jsonl", 3, ids="b{}")
    with (tmp_path / "b.jsonl").open("a") as stream:
        stream.write("{broken\n")
    return Corpus(find_inputs(tmp_path))


def test_blocks_run_across_files_and_carry_their_problems(files):
    assert summary(files.blocks()) == [
        (["a0", "a1"], ["line 2"]),
        (["a2", "b0"], ["line 4"]),
        (["b1", "b2"], []),
        ([], ["line 4"]),
    ]


def test_reading_from_the_end_of_any_block_gives_the_rest(files):
    blocks = list(files.blocks())
    for count, block in enumerate(blocks, 1):
        assert summary(files.blocks(block.end)) == summary(blocks[count:])


def test_a_stream_of_short_documents_is_cut_as_their_file_is(tmp_path):
    path = tmp_path / "short.jsonl"
    path.write_text((json.dumps({"id": "d", "text": "p53"}) + "\n") * 6)
    blocks = list(document_blocks(read_documents(path), 500))
    assert list(map(len, blocks)) == [5, 1]
    in_file = Corpus(find_inputs(path), block_size=500).blocks()
    assert blocks == [block.documents for block in in_file]
