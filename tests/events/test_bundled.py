import pytest

from graphspeak import EventExtractor, ExtractionOptions, read_documents, score_documents
from graphspeak.events.runs import extract_documents


@pytest.fixture(scope="module")
def extractor():
    return EventExtractor.load()


def test_it_finds_nested_events_and_their_entities_in_raw_text(extractor):
    document = extractor.extract("VEGF stimulated the proliferation of endothelial cells.")
    top = next(event for event in document.events if event.type == "Positive_regulation")
    arguments = {argument.role: document[argument.ref] for argument in top.arguments}
    assert (arguments["Cause"].text, arguments["Theme"].type) == ("VEGF", "Cell_proliferation")
    assert document[arguments["Theme"].arguments[0].ref].text == "endothelial cells"
    assert "unfamiliar" not in document.metadata


def test_a_long_list_gives_each_gene_one_event_of_its_own(extractor):
    genes = [f"CD{number}" for number in range(1, 61)]
    document = extractor.extract(f"We observed the expression of {', '.join(genes)}.")
    themes = [[document[a.ref].text for a in event.arguments] for event in document.events]
    assert sorted(themes) == sorted([gene] for gene in genes)


def test_a_long_sentence_read_in_parts_gives_the_same(extractor, monkeypatch):
    text = "Loss of p53 inhibits apoptosis, and VEGF stimulates the growth of endothelial cells."
    whole = extractor.extract(text)
    monkeypatch.setattr("graphspeak.events.model.relations._TOKENS_AT_ONCE", 40)
    assert len(whole.events) > 3
    assert extractor.extract(text) == whole


def test_it_warns_of_text_from_another_field(extractor, caplog):
    text = (
        "The harbour council voted on Tuesday to postpone the ferry timetable until spring, "
        "after fishermen complained that dredging barges were blocking the quay. The mayor "
        "promised compensation, though nobody could explain where the money would come from."
    )
    assert extractor.extract(text).metadata["unfamiliar"]
    assert "looks far from" in caplog.text


@pytest.mark.slow
def test_its_score_holds_in_low_precision_and_in_other_batches(shared, monkeypatch):
    gold = list(read_documents(shared / "events" / "cg" / "devel"))

    def answers(precision, documents, **options):
        monkeypatch.setenv("GRAPHSPEAK_PRECISION", precision)
        options = ExtractionOptions(entities="given", **options)
        return list(extract_documents(EventExtractor.load(), documents, options))

    plain, fast = answers("fp32", gold), answers("", gold)
    assert score_documents(gold, plain).total.f1 >= 55
    assert score_documents(gold, fast).total.f1 > score_documents(gold, plain).total.f1 - 0.3
    rebatched = answers("", gold[::-1], block_size=50_000)
    assert score_documents(fast, rebatched, strict=True).events.f1 > 99
