import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from filelock import FileLock

from graphspeak.chat.experiment import subgraphs
from graphspeak.chat.experiment.folder import Experiment
from graphspeak.chat.experiment.running import run_experiment
from graphspeak.chat.experiment.setup import Options, Setup
from graphspeak.chat.gru.folder import TrainedModel
from graphspeak.chat.steering.baselines import BASELINES
from graphspeak.chat.systems import SYSTEMS
from graphspeak.storage.manifest import read_manifest
from tests.chat.experiment import toy

STEPS = 8
BOTH = Options(systems=("enhanced", "base"), seeds=1, meteor=False)


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "vectors.txt").write_text("puppy 1 0\nleash 1 1\nwombat 0 1\n")
    return Setup(
        corpus=[toy.write_corpus(data / "toy.jsonl")],
        test=toy.write_corpus(data / "test.jsonl", conversations=27, flows=toy.FLOWS | toy.UNSEEN),
        base=toy.write_base(data / "base.tsv"),
        vectors=data / "vectors.txt",
        changes=toy.TINY,
        steps=STEPS,
    )


@pytest.fixture(scope="module")
def finished(setup, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    run_experiment(setup, folder, BOTH)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "experiment")


@pytest.fixture
def experiment(cli, setup, folder):
    """The command that `setup` stands for, on a copy of the finished folder."""
    files = ("--test", setup.test, "--base", setup.base, "--vectors", setup.vectors)
    sizes = ("--steps", STEPS, *(f"--set={change}" for change in toy.TINY), "--no-meteor")
    return lambda *flags: cli(
        "chat", "experiment", *setup.corpus, "-o", folder, *files, *sizes, *flags
    )


def results(folder):
    return json.loads((folder / "results.json").read_text())


def scores(folder):
    """Each run's figures, without the one that depends on the clock."""
    return {
        (run["system"], run["seed"]): run["figures"] | {"minutes_per_pass": None}
        for run in results(folder)["runs"]
    }


def table_row(folder, title, system):
    section = (folder / "tables.md").read_text().partition(f"## {title}")[2]
    header, _, *rows = (line for line in section.splitlines() if line.startswith("|"))
    row = next(row for row in rows if row.startswith(f"| {system}"))
    return dict(zip(*(map(str.strip, line.split("|")) for line in (header, row)), strict=True))


def test_each_system_reads_its_own_graph_and_all_share_one_vocabulary(finished):
    models = [TrainedModel.load(finished / f"runs/{name}/seed-0/model") for name in BOTH.systems]
    assert [model.graph.edges.mined.any() for model in models] == [True, False]
    assert {model.lexicon.vocabulary.words for model in models} == {
        Experiment.open(finished).vocabulary().words
    }
    coverage = results(finished)["coverage"]
    assert coverage["base"]["hops"][1]["golden"] == 0 < coverage["enhanced"]["hops"][1]["golden"]


def test_the_verdicts_rest_on_the_figures_in_the_tables(finished):
    ours, theirs = (scores(finished)[system, 0] for system in BOTH.systems)
    changes = {v["figure"]: v["change"]["estimate"] for v in results(finished)["verdicts"]}
    assert len(changes) >= 3
    for figure, change in changes.items():
        assert change == pytest.approx(100 * (ours[figure] / theirs[figure] - 1))


def test_the_control_has_as_many_new_edges_but_not_the_flows(finished):
    real, control = (Experiment.open(finished).graph(name) for name in ("enhanced", "frequent"))
    triples = [{graph.triple(e) for e in range(len(graph.edges))} for graph in (real, control)]
    assert Counter(head for head, _, _ in triples[0]) == Counter(head for head, _, _ in triples[1])
    flows = {(topic, "DialogFlowTo", flow) for topic, flow in toy.FLOWS.items()}
    assert flows <= triples[0]
    assert len(flows & triples[1]) < len(flows) / 2


@pytest.mark.parametrize(("most_bytes", "files"), [(subgraphs.MOST_BYTES, 1), (0, 0)])
def test_runs_share_stored_subgraphs_and_learn_the_same_from_them(
    setup, finished, folder, monkeypatch, most_bytes, files
):
    assert not (folder / "subgraphs").exists()
    shutil.rmtree(folder / "runs" / "enhanced")
    monkeypatch.setattr(subgraphs, "MOST_BYTES", most_bytes)
    run_experiment(setup, folder, replace(BOTH, systems=("enhanced", "no-edge-types")))
    assert len(list(folder.glob("subgraphs/*.safetensors"))) == files
    assert scores(folder)["enhanced", 0] == scores(finished)["enhanced", 0]


def test_nothing_is_learnt_from_the_test_pairs(finished):
    experiment = Experiment.open(finished)
    assert sum("wombat" in pair.post for pair in experiment.pairs("test")) >= 3
    assert "wombat" not in experiment.vocabulary().ids
    assert "wombat" not in experiment.graph().ids
    assert experiment.word_vectors()[0] == ["puppy", "leash"]


def test_the_tables_hold_our_figures_beside_the_papers_and_no_text_of_the_corpus(finished):
    text = (finished / "tables.md").read_text()
    assert all(f"## Table {number}:" in text for number in (1, 2, 4, 5, 7, 8, 9, 10, 11))
    ours = scores(finished)["base", 0]["paper_perplexity"]
    assert table_row(finished, "Table 4", "base")["Paper's PPL"] == f"{ours:.2f} (26.40)"
    assert table_row(finished, "Table 2", "ccm")["Seeds"] == "not run"
    assert "most frequent concepts" in text
    assert not any(word in text + json.dumps(results(finished)) for word in toy.FLOWS.values())


def test_the_samples_mark_mined_concepts_and_list_mined_edges(finished):
    text = " ".join((finished / "samples.md").read_text().split())
    assert any(f"*{topic}*" in text and f"**{flow}**" in text for topic, flow in toy.FLOWS.items())
    assert "| puppy | leash |" in text


def test_a_system_and_a_seed_are_added_without_repeating_a_run(experiment, finished, folder):
    result = experiment("--systems", "base,seq2seq", "--seeds", 2)
    assert result.status == 0
    assert "1 of the 4 runs are already finished" in result.err
    assert "mined" not in result.err
    now = scores(folder)
    assert now.items() > scores(finished).items()
    assert now["base", 0] != now["base", 1]
    assert {run["steps"] for run in results(folder)["runs"]} == {STEPS}
    mean = (now["base", 0]["perplexity"] + now["base", 1]["perplexity"]) / 2
    assert table_row(folder, "Table 4", "base")["True PPL"] == f"{mean:.2f}"


def test_a_run_stopped_in_training_goes_on_to_the_same_figures(setup, finished, folder, caplog):
    def stop(stage, done, total):
        if stage.startswith("step 5,"):
            raise KeyboardInterrupt

    shutil.rmtree(folder / "runs" / "base")
    with pytest.raises(KeyboardInterrupt):
        run_experiment(setup, folder, BOTH, progress=stop)
    with caplog.at_level("INFO", "graphspeak"):
        run_experiment(setup, folder, BOTH)
    assert "resuming at step" in caplog.text
    assert scores(folder) == scores(finished)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (("--steps", 5, "--set", "nodes=7"), "differs in its steps, nodes"),
        (("--set-graph", "top_k=1"), "differs in its top_k"),
        (("--systems", "gpt5"), "there is no system 'gpt5'; choose from"),
    ],
)
def test_other_conditions_never_join_an_experiment(experiment, finished, folder, flags, told):
    result = experiment(*flags)
    assert result.status == 1
    assert told in result.err
    assert results(folder) == results(finished)


def test_other_data_never_joins_an_experiment(experiment, setup):
    assert "differs in its data" in experiment("--dev", setup.test).err


def test_a_running_experiment_can_be_reported_but_not_run_or_replaced(experiment, folder):
    (folder / "tables.md").unlink()
    with FileLock(folder / ".lock"):
        assert "is in use" in experiment("--overwrite").err
        assert str(folder / "tables.md") in experiment("--report-only").out
    assert table_row(folder, "Table 4", "base")["Seeds"] == "1"


def test_a_folder_of_something_else_is_not_replaced(experiment, folder):
    (folder / "experiment.json").unlink()
    assert "is not an experiment" in experiment("--overwrite").err
    assert (folder / "runs").exists()


def test_a_run_that_fails_costs_no_other(experiment, folder):
    (folder / "vectors" / "pruned-20.safetensors").write_text("torn")
    result = experiment("--systems", "pruned-20,frequent")
    assert result.status == 3
    assert "the run of pruned-20, seed 0 failed" in result.err
    assert ("frequent", 0) in scores(folder)


def test_its_replies_can_be_drawn_for_raters(cli, finished, tmp_path):
    model = str(finished / "runs/enhanced/seed-0/model")
    systems = ("--systems", "base", "--model", model)
    cli("chat", "rate", "replies", finished, *systems, "--size", 5, "-o", tmp_path)
    items = json.loads((tmp_path / "key.json").read_text())["items"]
    assert Counter(item["origin"] for item in items) == {"base": 5, model: 5, "real": 5}


def test_chat_evaluate_repeats_the_figures_of_a_run(cli, finished):
    model, test = finished / "runs/enhanced/seed-0/model", finished / "data/test.jsonl"
    flags = ("--steer", 0, "--max-tokens", 50, "--no-meteor", "--json")
    printed = json.loads(cli("chat", "evaluate", test, "--model", model, *flags).out)
    row = next(run for run in results(finished)["runs"] if run["system"] == "enhanced")
    assert printed["signature"] == row["signature"]
    for figure in ("perplexity", "concept_perplexity", "bleu_4", "concepts_per_reply"):
        assert printed[figure] == row["figures"][figure] > 0


@pytest.mark.slow
def test_pretrained_baselines_get_rows_even_without_weights(experiment, folder, tmp_path):
    from tests.chat.steering import tiny

    model = tiny.save(tiny.language_model("gpt2", template=None), tmp_path / "tiny")
    models = {"gpt2-lang": model, "gpt2-conv": model, "dialogpt": tmp_path / "absent"}
    flags = (f"--pretrained={system}={path}" for system, path in models.items())
    result = experiment("--systems", ",".join(BASELINES), "--fine-tune-steps", 5, *flags)
    assert result.status == 0
    now = scores(folder)
    assert now["gpt2-conv", 0]["perplexity"] < now["gpt2-lang", 0]["perplexity"]
    assert table_row(folder, "Table 2", "gpt2-conv†")["Seeds"] == "1"
    assert table_row(folder, "Table 2", "dialogpt")["Seeds"] == "no weights"
    assert "fine-tuned for 5 steps" in (folder / "tables.md").read_text()

    again = ["--systems", "gpt2-conv", f"--pretrained=gpt2-conv={model}", "--fine-tune-steps"]
    assert experiment(*again, 5).status == 0
    refused = experiment(*again, 6)
    assert (refused.status, "fine-tuned for 5 steps" in refused.err) == (1, True)


def test_a_setting_for_all_does_not_turn_one_system_into_another(setup, tmp_path):
    changed = replace(setup, changes=[*setup.changes, "two_hop=7"], steps=1)
    run_experiment(changed, tmp_path, replace(BOTH, systems=["copynet", "base"], seeds=1))
    manifests = (tmp_path / "runs" / name / "seed-0" / "model" for name in ("copynet", "base"))
    assert [read_manifest(folder)["settings"]["two_hop"] for folder in manifests] == [0, 7]


@pytest.mark.slow
def test_workers_run_every_system_to_the_figures_of_a_single_process(setup, finished, tmp_path):
    run_experiment(setup, tmp_path, replace(BOTH, systems=list(SYSTEMS), workers=2))
    now = scores(tmp_path)
    assert {system for system, _ in now} == SYSTEMS.keys()
    for run, figures in scores(finished).items():
        assert now[run]["perplexity"] == pytest.approx(figures["perplexity"], rel=0.01)
