import bz2
import gzip
import json
import lzma

import pytest

from graphspeak.events.document import Document
from graphspeak.events.formats import checking, from_json, read_documents, write_documents
from graphspeak.storage.errors import GraphspeakError
from tests.events.formats import samples
from tests.events.formats.samples import FILES, TEXT, read, read_path, save

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode(), preset=0),
}


@pytest.mark.parametrize("format", FILES)
def test_a_format_is_known_by_its_content_however_it_was_saved(tmp_path, format):
    clean = read(tmp_path, FILES[format], format=format)
    assert [(document.id, document.text) for document in clean[0]] == [("7", TEXT)]
    assert clean[1] == []
    for way, saved in SAVED_AS.items():
        assert read(tmp_path, saved(FILES[format]), name="my export.v2.TXT") == clean, way


@pytest.mark.parametrize("format", ["pubmed-xml", "medline", "csv"])
def test_the_citation_is_kept(tmp_path, format):
    [document], _ = read(tmp_path, FILES[format])
    assert document.metadata == {
        "year": 2019,
        "journal": "Cell Notes",
        "doi": "10.1/x",
        "publication_types": ["Retracted Publication"],
        "retracted": True,
    }
    assert [passage.kind for passage in document.passages] == ["title", "abstract"]


@pytest.mark.parametrize(
    "text",
    [
        "See\nPMID- 7\nfor more.",
        " a \r\n\r\nb\u2028",
        "Abstract\nCells, text, and more.",
        "[1] Cells.",
        "<5% died",
    ],
)
def test_plain_text_is_unchanged(tmp_path, text):
    [document], _ = read(tmp_path, text, name="a b.c.txt")
    assert (document.id, document.text) == ("a b.c", text)


def test_from_overrides_the_content(tmp_path):
    [document], _ = read(tmp_path, samples.PUBTATOR, format="text")
    assert document.text == samples.PUBTATOR


def test_a_folder_is_read_in_order_without_its_paperwork(tmp_path, caplog):
    save(tmp_path, {"b.txt": "b", "A.TXT": "a", "README.txt": "", ".x.txt": "", "x.pdf": ""})
    save(tmp_path / "more", {"c.txt.gz": gzip.compress(b"c")})
    assert [document.text for document in read_documents(tmp_path)] == ["a", "b", "c"]
    assert "x.pdf" in caplog.text


def test_a_bad_file_among_good_ones_is_set_aside(tmp_path):
    documents, problems = read_path(save(tmp_path, {"a.txt": b"%PDF-1.4", "b.txt": "b"}))
    assert [document.id for document in documents] == ["b"]
    assert len(problems) == 1 and "a.txt: is a PDF" in problems[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", "", "holds no documents"),
        ("a.jsonl", '{"text": "a"', "line 1: broken JSON"),
        ("a.jsonl", '{"words": "a"}', "line 1: has no text"),
        ("a.csv", "gene,count\np53,4\n", "has no column of text"),
        ("a.xml", "<rss/>", "is in no format"),
        ("a.json", "\n", "is empty"),
        ("a.txt", "", "a.txt: is empty"),
        ("a.txt", " \r\n", "a.txt: is empty"),
        ("a.rtf", r"{\rtf1\ansi Cells.}", "is an RTF file"),
        ("a.txt", "Provider: X\n\nTY  - JOUR\nTI  - Cells\nER  - \n", "is in the RIS format"),
        ("a.bib", "@article{a1,\n title={Cells}}", "is in the BibTeX format"),
        ("a.enw", "%0 Journal Article\n%T Cells", "is in the EndNote format"),
        ("a.txt", "FN Clarivate Analytics Web of Science\nVR 1.0", "Web of Science format"),
        ("a.ann", "", "has annotations but no text"),
    ],
)
def test_input_without_a_document_is_one_error(tmp_path, name, content, message):
    problems = []
    with pytest.raises(GraphspeakError, match=message):
        list(read_documents(save(tmp_path, {name: content}) / name, set_aside=problems.append))
    assert problems == []


def test_a_bad_record_costs_only_itself(tmp_path):
    lines = ['{"text": "a"}', "{", '{"text": ["b"]}', "[]", '{"text": "c"}']
    documents, problems = read(tmp_path, "\n".join(lines))
    assert [document.text for document in documents] == ["a", "c"]
    assert [problem.split(", ")[1][:6] for problem in problems] == ["line 2", "line 3", "line 4"]


def test_a_refusal_is_not_reported_twice(tmp_path):
    told = []

    def stop(error):
        told.append(error)
        raise error

    path = save(tmp_path, {"a.jsonl": '{"text": "a"}\n{\n'})
    with pytest.raises(GraphspeakError):
        list(read_documents(path, set_aside=stop))
    assert len(told) == 1


def test_a_document_over_the_limit_is_set_aside(tmp_path):
    lines = [json.dumps({"text": "a" * n}) for n in (checking.MAX_DOCUMENT + 1, 1)]
    documents, problems = read(tmp_path, "\n".join(lines))
    assert [document.text for document in documents] == ["a"]
    assert "limit of 5,000,000 characters" in problems[0]


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    content = 'My search;;\r\n\r\nid;ABSTRACT;\r\n1;"Café; ""x""\r\ny";\r\n;;\r\n2;a, b;\r\n'
    documents, problems = read(tmp_path, content.encode("cp1252"), name="a.CSV")
    assert [(d.id, d.text) for d in documents] == [("1", 'Café; "x"\ny'), ("2", "a, b")]
    assert problems == []


def test_a_table_of_titles_says_so(tmp_path, caplog):
    read(tmp_path, "PMID,Title\n1,Cells\n2,\n")
    assert "only titles" in caplog.text and "1 of its 2 rows have no text" in caplog.text


@pytest.mark.parametrize(
    ("start", "end"), [(12, 15), (16, 19), (13, 16)], ids=["code points", "bytes", "utf-16"]
)
def test_offsets_are_found_in_any_unit(start, end):
    entity = {"type": "Gene", "start": start, "end": end, "text": "p53"}
    [found] = from_json({"text": TEXT, "entities": [entity]}).entities
    assert (found.start, found.end, found.text) == (12, 15, "p53")


def test_progress_counts_the_stored_bytes(tmp_path):
    seen = []
    save(tmp_path, {"a.txt": "aaa", "b.txt": "bb"})
    list(read_documents(tmp_path, progress=lambda *report: seen.append(report)))
    assert seen == [("reading", 3, 5), ("reading", 5, 5)]


def test_a_file_without_a_document_is_named_beside_a_good_one(tmp_path):
    files = {"a.csv": "Title,Abstract\n", "b.txt": "b", "c.txt": "\n", "d.json": "[]"}
    documents, problems = read_path(save(tmp_path, files))
    assert [document.id for document in documents] == ["b"]
    causes = ["a.csv: holds no documents", "c.txt: is empty", "d.json: holds no documents"]
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))


@pytest.mark.parametrize("format", ["brat", "standoff"])
def test_an_empty_text_stays_in_its_collection(tmp_path, caplog, format):
    documents = [Document(id="a", text=""), Document(id="b", text="Cells.")]
    write_documents(documents, tmp_path / "out", format=format)
    assert read_path(tmp_path / "out") == (documents, [])
    assert "a.txt: is empty" in caplog.text


@pytest.mark.parametrize("format", ["medline", "pubtator"])
def test_a_title_line_or_an_empty_ann_does_not_hide_the_format(tmp_path, format):
    clean, _ = read(tmp_path, FILES[format])
    assert read(tmp_path, f"My search\n\n{FILES[format]}", name="titled.txt")[0] == clean
    folder = save(tmp_path / "brat", {"a.txt": FILES[format], "a.ann": ""})
    assert read_path(folder) == (clean, [])
    assert read_path(folder, format="brat")[0][0].text == FILES[format]


def test_a_title_beside_a_text_with_offsets_is_kept_as_metadata(tmp_path, caplog):
    entities = [{"type": "Gene", "start": 0, "end": 3}]
    record = {"Title": "Cells", "abstract": "We looked.", "text": "p53 binds", "entities": entities}
    [document], _ = read(tmp_path, json.dumps(record))
    assert (document.text, document.entities[0].text) == ("p53 binds", "p53")
    assert document.metadata == {"title": "Cells", "abstract": "We looked."}
    assert "kept as metadata" in caplog.text
