import json
import shutil
from dataclasses import replace

import pytest
import torch

from graphspeak import Document, EventExtractor
from graphspeak.events.formats import write_documents
from graphspeak.events.model.reading import Reading
from graphspeak.events.model.stored import EventModel
from graphspeak.events.scoring import score_documents
from tests.events.toy import FOODS, TINY, Writer, kitchen, smoke

SETTINGS = [part for change in TINY for part in ("--set", change)]
FAST = ("--set", "rate=0.01")


def other_kitchen():
    """A corpus whose event types the kitchen model does not know."""
    return [
        replace(d, events=tuple(replace(e, type=f"A_{e.type}") for e in d.events))
        for d in kitchen(10, seed=2)
    ]


@pytest.fixture
def train(cli, tmp_path):
    return lambda *arguments: cli("events", "train", *arguments, "-o", tmp_path / "model")


def test_a_model_records_how_it_was_made(kitchen_model, cli):
    info = json.loads(cli("info", kitchen_model, "--json").out)
    training = info["training"]
    assert (info["kind"], info["format_version"]) == ("events model", 1)
    assert (training["steps"], training["seed"], len(training["held_out"])) == (250, 0, 4)
    assert training["data"][0]["documents"] == 36
    assert info["scores"]["held out, after"]["F1"] == 100


def test_steps_and_a_seed_repeat_exactly(train, kitchen_folder, tmp_path):
    def weights(seed):
        flags = ("--encoder", "bilstm", "--steps", 3, "--seed", seed, "--overwrite")
        assert train(kitchen_folder, *flags, *SETTINGS).status == 0
        return (tmp_path / "model" / "weights.safetensors").read_bytes()

    assert weights(1) == weights(1) != weights(2)


@pytest.mark.parametrize("entities", ["given", "predict"])
def test_a_curator_corrects_a_sample_and_retrains(
    train, cli, kitchen_model, kitchen_folder, tmp_path, entities
):
    extracted, sample = tmp_path / "extracted.jsonl", tmp_path / "sample"
    model = ("--model", kitchen_model)
    cli("events", "extract", kitchen_folder, *model, "--entities", entities, "-o", extracted)
    assert cli("events", "review", extracted, "-o", sample, "--count", 12).status == 0
    uncorrected = json.loads(cli("events", "evaluate", sample, *model, "--json").out)
    assert uncorrected["recall_lost"]["entities"] == 0
    flags = ("--init", kitchen_model, "--reviewed-only", "--also-score", kitchen_folder)
    assert "tick Reviewed" in train(sample, *flags).err

    # In this curator's kitchen, all boiling is in doubt.
    for path in sorted(sample.glob("*.ann"))[:10]:
        lines = path.read_text().splitlines()
        boils = [line.split("\t")[0] for line in lines if "\tBoil:" in line]
        lines += [f"A{90 + n}\tSpeculation {ref}" for n, ref in enumerate(boils)]
        path.write_text("\n".join([*lines, "A200\tReviewed E1"]) + "\n")
    result = train(sample, *flags, "--steps", 60, "--set", "held_out=0.3", *FAST)
    assert "10 of 12 documents are marked as reviewed" in result.err
    scores = json.loads(cli("info", tmp_path / "model", "--json").out)["scores"]
    assert scores["held out, before"]["F1"] < 90 < scores["held out, after"]["F1"]
    assert scores[f"{kitchen_folder}, after"]["F1"] < scores[f"{kitchen_folder}, before"]["F1"]


def test_a_model_trained_afresh_on_predicted_entities_takes_them_as_given(
    train, cli, kitchen_model, kitchen_folder, tmp_path
):
    extracted = tmp_path / "extracted.jsonl"
    flags = ("--model", kitchen_model, "--entities", "predict", "-o", extracted)
    cli("events", "extract", kitchen_folder, *flags)
    assert train(kitchen_folder, extracted, "--encoder", "bilstm", "--steps", 1).status == 0
    both = EventExtractor.load(tmp_path / "model").schema.given_types
    assert train(extracted, "--encoder", "bilstm", "--steps", 1, "--overwrite").status == 0
    alone = EventExtractor.load(tmp_path / "model").schema.given_types
    assert alone >= both == EventExtractor.load(kitchen_model).schema.given_types


@pytest.fixture
def smoke_corpus(tmp_path):
    writer = Writer()
    smoke(writer)
    write_documents([writer.document(name) for name in "ab"], tmp_path / "smoke.jsonl")
    return tmp_path / "smoke.jsonl"


def test_retraining_keeps_the_types_that_the_new_data_lacks(
    train, kitchen_model, smoke_corpus, tmp_path
):
    result = train(smoke_corpus, "--init", kitchen_model, "--steps", 100)
    assert result.status == 0 and "scores are rough" in result.err
    extractor = EventExtractor.load(tmp_path / "model")
    assert extractor.schema == EventExtractor.load(kitchen_model).schema
    gold = kitchen(5, seed=1)
    assert score_documents(gold, extractor.extract_block(gold)).total.f1 == 100


def test_retraining_keeps_the_confidence_that_a_few_events_cannot_fit(
    train, cli, kitchen_model, smoke_corpus, tmp_path
):
    train(smoke_corpus, "--init", kitchen_model, "--steps", 1)
    before, after = (
        json.loads(cli("info", model, "--json").out)["calibration"]
        for model in (kitchen_model, tmp_path / "model")
    )
    assert after == before


def test_new_types_are_learned_at_the_full_rate_from_a_retrained_model(
    train, cli, kitchen_model, smoke_corpus, tmp_path
):
    def pace(model):
        settings = json.loads(cli("info", model, "--json").out)["settings"]
        return settings["rate"], settings["encoder_rate"], settings["epochs"]

    retrained = tmp_path / "retrained"
    cli("events", "train", smoke_corpus, "--init", kitchen_model, "-o", retrained)
    write_documents(other_kitchen(), tmp_path / "other.jsonl")
    assert train(tmp_path / "other.jsonl", "--init", retrained, "--steps", 1).status == 0
    assert (pace(retrained), pace(tmp_path / "model")) == ((6e-5, 6e-5, 5), (2e-3, 3e-4, 20))


def test_a_model_is_not_scored_on_what_it_learned_or_on_a_models_labels(
    train, cli, kitchen_model, kitchen_folder, tmp_path
):
    def held_out(model):
        return json.loads(cli("info", model, "--json").out)["training"]["held_out"]

    text, taught = tmp_path / "text.jsonl", tmp_path / "taught.jsonl"
    write_documents(kitchen(30, seed=3), text)
    cli("events", "extract", text, "--model", kitchen_model, "-o", taught)
    result = train(taught, kitchen_folder, "--init", kitchen_model, "--steps", 1)
    assert result.status == 0 and "too high" not in result.err
    assert held_out(tmp_path / "model") == held_out(kitchen_model)

    flags = ("--init", kitchen_model, "--steps", 1, "--overwrite")
    assert "36 of the 40 held-out" in train(text, "--dev", kitchen_folder, *flags).err


def test_an_auxiliary_corpus_leaves_no_label_behind(train, kitchen_model, kitchen_folder, tmp_path):
    write_documents(other_kitchen(), tmp_path / "other.jsonl")
    flags = ("--init", kitchen_model, "--auxiliary", tmp_path / "other.jsonl", "--steps", 20)
    assert train(kitchen_folder, *flags, "--set", "rate=0.001", "--int8").status == 0
    extractor = EventExtractor.load(tmp_path / "model")
    assert list(extractor.schema.frames) == ["Boil", "Burn", "Mix", "Stop"]
    gold = kitchen(5, seed=1)
    assert score_documents(gold, extractor.extract_block(gold)).total.f1 == 100


def test_the_papers_preset_starts_from_word_vectors(train, kitchen_folder, tmp_path):
    vectors = tmp_path / "glove.txt"
    vectors.write_text("".join(f"{w} {n} 0.5 -1\n" for n, w in enumerate([*FOODS, "unseen"])))
    assert (
        train(kitchen_folder, "--preset", "paper", "--vectors", vectors, "--steps", 1).status == 0
    )
    encoder = json.loads((tmp_path / "model" / "encoder.json").read_text())
    assert (encoder["embedding"], encoder["width"]) == (3, 100)
    assert "unseen" in (tmp_path / "model" / "tokenizer.json").read_text()


@pytest.mark.parametrize(
    ("a2", "expected"),
    [
        ("", "holds no events"),
        ("T2\tBoil 5 10\tboils\nE1\tBoil:T2 Dish:T9\n", "T9"),
        ("T2\tBoil 0 5\tboils\nE1\tBoil:T2 Dish:T1\n", "--skip-bad"),
    ],
)
def test_a_bad_corpus_gets_one_line_and_leaves_nothing(train, tmp_path, a2, expected):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for suffix, text in (("txt", "rice boils"), ("a1", "T1\tFood 0 4\trice\n"), ("a2", a2)):
        (corpus / f"a.{suffix}").write_text(text)
    result = train(corpus, "--encoder", "bilstm")
    (line,) = result.err.splitlines()
    assert result.status == 1 and str(corpus) in line and expected in line
    assert list(tmp_path.iterdir()) == [corpus]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--set", "depth=3"), "no setting 'depth'"),
        (("--set", "beam=wide"), "cannot be 'wide'"),
        (("--set", "dropout=1"), "dropout is 1"),
        (("--steps", 1, "--minutes", 1), "choose one"),
        (("--device", "abacus"), "no device 'abacus'"),
        (("--init", "elsewhere"), "--init brings its own encoder"),
    ],
)
def test_bad_flags_are_named(train, kitchen_folder, flags, expected):
    result = train(kitchen_folder, "--encoder", "bilstm", *flags)
    assert result.status == 1 and expected in result.err


@pytest.mark.parametrize(
    ("name", "damage", "expected"),
    [
        ("weights.safetensors", lambda data: data[:100], "checksum differs"),
        ("schema.json", None, "is missing"),
        ("graphspeak.json", lambda data: data[:100], "damaged"),
        ("graphspeak.json", lambda data: data.replace(b'"beam"', b'"bean"'), "damaged"),
        ("graphspeak.json", lambda data: data.replace(b'version": 1', b'version": 9'), "version 9"),
    ],
)
def test_a_damaged_model_is_named(cli, kitchen_model, tmp_path, name, damage, expected):
    path = shutil.copytree(kitchen_model, tmp_path / "model") / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    result = cli("events", "extract", "--text", "x", "--model", path.parent)
    (line,) = result.err.splitlines()
    assert result.status == 1 and str(path.parent) in line and expected in line


@pytest.mark.slow
@pytest.mark.parametrize("name", ["distilbert/distilbert-base-uncased", "FacebookAI/roberta-base"])
def test_any_encoder_trains_and_reads_past_its_window(train, kitchen_folder, tmp_path, name):
    assert train(kitchen_folder, "--encoder", name, "--steps", 1).status == 0
    encoder = EventModel.load(tmp_path / "model").network.encoder

    def last_token(ending):
        text = "Ada mixes rice with kale in pans , " * 80 + ending
        (sentence,) = Reading(Document(id="long", text=text), encoder.cutter).sentences
        assert len(sentence.pieces.windows) > 1
        return encoder([sentence])[0, len(sentence) - 1]

    assert torch.equal(last_token("hot soup"), last_token("hot soup"))
    assert not torch.allclose(last_token("hot soup"), last_token("cold soup"), atol=1e-3)
