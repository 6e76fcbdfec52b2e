import gzip
import json
import zipfile

import pytest

from graphspeak.conversations import read_conversations, read_pairs
from graphspeak.storage.errors import GraphspeakError

TURNS = ["I can't bake, can you?", "Yes, rye bread.", "Lovely!"]
A, B, C = TURNS
PAIRS = [(A, B), (B, C)]
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": A}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "42"},
    {"role": "assistant", "content": B},
    {"role": "user", "content": C},
]
SHARED = [
    {"from": who, "value": t} for who, t in zip(("human", "gpt", "human"), TURNS, strict=True)
]
TOKENS = [["I", "ca", "n't", "bake", ",", "can", "you", "?"], ["Yes", ",", "rye", "bread", "."]]
DAILY = "I can ’ t bake , can you ? __eou__ Yes , rye bread . __eou__ Lovely ! __eou__\n"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


FILES = {
    "pairs.jsonl": lines(*({"post": post, "response": response} for post, response in PAIRS)),
    "pairs.json": json.dumps([{"Prompt": p, "Completion": r} for p, r in PAIRS], indent=2),
    "turns.jsonl": lines({"topic": "food", "turns": TURNS}),
    "lists.jsonl": lines(TURNS[:2], TURNS[1:]),
    "lists.json": json.dumps([TURNS[:2], TURNS[1:]]),
    "context.jsonl": lines({"context": [A], "response": B}, {"context": [A, B], "response": C}),
    "openai.jsonl": lines({"messages": MESSAGES}),
    "openai.json": json.dumps(MESSAGES, indent=1),
    "sharegpt.json": json.dumps([{"id": "1", "conversations": SHARED}], indent=2),
    "sharegpt-one-line.json": json.dumps([{"id": "1", "conversations": SHARED}]),
    "trainset.txt": lines(
        {"post": TOKENS[0], "response": TOKENS[1], "all_triples": []},
        {"post": TOKENS[1], "response": ["Lovely", "!"]},
    ),
    "dialogues_text.txt": DAILY,
    "bare.tsv": f"{A}\t{B}\n\n{B}\t{C}\n",
    "bare.csv": f'"{A}","{B}"\n"{B}",{C}\n',
    "titled.csv": f"Kitchen talk\n\nID;Response;POST\n1;{B};{A}\n2;{C};{B}\n",
    "capitals.jsonl": lines({"Messages": [{k.title(): v for k, v in m.items()} for m in MESSAGES]}),
    "shared-capitals.jsonl": lines(
        [{"From": "System", "Value": "Be brief."}, *({"From": "gpt", "Value": t} for t in TURNS)]
    ),
    "roles.csv": (
        f'conversation_id,Role,content\n7,System,Be brief.\n7,user,"{A}"\n7,tool,42\n'
        f'7,assistant,"{B}"\n7,user,{C}\n'
    ),
    "user-and-bot.json": json.dumps(
        [{"speaker": s, "text": t} for s, t in zip(("user", "bot", "user"), TURNS, strict=True)]
    ),
    "speakers.jsonl": lines(
        *([{"speaker": "Ana", "text": p}, {"speaker": "Bo", "text": r}] for p, r in PAIRS)
    ),
    "alpaca.jsonl": lines(
        {"instruction": "I can't bake,", "input": "can you?", "output": B},
        {"instruction": B, "input": "", "output": C},
    ),
    "alpaca.tsv": f"instruction\tinput\toutput\nI can't bake,\tcan you?\t{B}\n{B}\t\t{C}\n",
    "letters.csv": f'A,Q\n"{B}","{A}"\n{C},"{B}"\n',
    "utterances.tsv": f"utterance\tresponse\n{A}\t{B}\n{B}\t{C}\n",
    "other-header.tsv": f"input_text\tBot reply\n{A}\t{B}\n{B}\t{C}\n",
    "turn-a-row.csv": f'conversation_id,speaker,text\n7,user,"{A}"\n7,bot,"{B}"\n7,user,{C}\n',
}


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pairs(tmp_path, name):
    assert list(read_pairs(write(tmp_path, name, FILES[name]))) == PAIRS


@pytest.mark.parametrize("name", FILES)
def test_as_windows_saves_them_and_compressed(tmp_path, name):
    path = tmp_path / f"{name.upper()}.gz"
    path.write_bytes(gzip.compress(FILES[name].replace("\n", "\r\n").encode("utf-16")))
    assert list(read_pairs(path)) == PAIRS


def test_a_folder_or_archive_is_read_without_its_labels_and_notes(tmp_path):
    members = {"dialogues_test.txt": DAILY, "dialogues_act_test.txt": "1 2 1", "readme.txt": "Hi"}
    (tmp_path / "test").mkdir()
    with zipfile.ZipFile(tmp_path / "test.zip", "w") as archive:
        for name, text in members.items():
            archive.write(write(tmp_path / "test", name, text), f"test/{name}")
    assert list(read_pairs(tmp_path / "test.zip")) == PAIRS
    assert list(read_pairs(tmp_path)) == PAIRS


def test_no_corpus_in_a_folder_is_passed_over_in_silence(tmp_path, caplog):
    write(tmp_path, "license_plates.csv", FILES["bare.csv"])
    write(tmp_path, "LICENSE.txt", "Free")
    write(tmp_path, "header.csv", "post,response\n")
    assert list(read_pairs(tmp_path)) == PAIRS
    assert "1 of its 2 files hold no post" in caplog.text


def test_roles_are_no_authors(tmp_path):
    for name in ("openai.jsonl", "sharegpt.json"):
        [conversation] = read_conversations(write(tmp_path, name, FILES[name]))
        assert not conversation.authors


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("empty.jsonl", "", "empty.jsonl: holds no post with a response"),
        ("header.csv", "post,response\n", "holds no post with a response"),
        (
            "cut.jsonl",
            '{"post": "a", "response": "b"}\n{"post": "a", "res\n',
            "line 2: broken JSON",
        ),
        ("first.jsonl", '{"post": "a", "res\n{"post": "a", "response": "b"}\n', "line 1: broken"),
        ("whole.json", '[\n {"post": "a",\n "response": }\n]', "whole.json, line 3: broken JSON"),
        ("keys.jsonl", '{"q": "a", "r": "b"}\n', "line 1: is not a pair.*its keys are q, r"),
        ("nested.jsonl", '{"post": {"a": 1}, "response": "b"}\n', "line 1: has a turn that is not"),
        ("number.jsonl", '{"turns": ["a", "b"]}\n7\n', "line 2: is not a pair"),
        ("prose.txt", "Well, hello.\nOh, hello.\n", "is in no known format"),
        ("wide.tsv", "a\tb\tc\n", "line 1: has 3 columns, and no header"),
        ("short.tsv", "a\tb\nc\n", "line 2: needs 2 cells"),
        ("cut.zip", "PK", "cannot be unpacked"),
    ],
)
def test_bad_input_is_named(tmp_path, name, text, message):
    with pytest.raises(GraphspeakError, match=message):
        list(read_pairs(write(tmp_path, name, text)))


def test_a_missing_input_is_named_before_any_is_read(tmp_path):
    with pytest.raises(GraphspeakError, match="absent: no such file"):
        read_pairs([write(tmp_path, "bare.tsv", FILES["bare.tsv"]), tmp_path / "absent"])


def test_a_bad_record_can_be_set_aside(tmp_path):
    aside = []
    path = write(tmp_path, "some.jsonl", lines({"post": A}, {"turns": TURNS}))
    assert list(read_pairs(path, set_aside=aside.append)) == PAIRS
    assert [error.place for error in aside] == ["line 1"]


def test_dailydialog_as_published(shared):
    conversations = list(read_conversations(shared / "dialogue/dailydialog/test.zip"))
    assert len(conversations) == 1000
    assert sum(len(conversation.turns) for conversation in conversations) == 7740
