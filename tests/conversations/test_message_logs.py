import json

import pytest

from graphspeak.conversations import read_conversations, read_pairs
from graphspeak.conversations.message_logs import clean
from graphspeak.storage.errors import GraphspeakError

PAIRS = [("Which kiln?", "A gas one"), ("Which kiln?", "Electric"), ("A gas one", "Why gas?")]
CSV = """\
Message ID,Author,Timestamp,Content,Reply To
5,Ana Ruiz,2024-03-01T10:04:00,@kestrel_99 Why gas?,2.0
1,Ana Ruiz,2024-03-01T10:00:00,Which kiln?,
2,kestrel_99,2024-03-01T10:01:00,A gas one https://kilns.example/gas,1.0
3,HelperBot,2024-03-01T10:02:00,Please read the rules,1.0
4,Talbot,2024-03-01T10:03:00,Electric,1.0
4,Talbot,2024-03-01T10:03:00,Electric,1.0
6,Talbot,2024-03-01T10:05:00,I did,3.0
7,Talbot,2024-03-01T10:06:00,An answer to something older,0.0
"""
ROWS = [
    (1, "Ana Ruiz", "Which kiln?", None),
    (2, "kestrel_99", "A gas one", 1),
    (3, "Clay", "Please read the rules", 1),
    (4, "Talbot", "Electric", 1),
    (5, "Ana Ruiz", "Why gas?", 2),
]
DISCORD = {
    "channel": {"id": "9"},
    "messages": [
        {
            "id": str(id),
            "timestamp": f"2024-03-01T10:0{id}:00+00:00",
            "content": text,
            "author": {"id": "77", "name": author, "isBot": author == "Clay"},
        }
        | ({"reference": {"messageId": str(parent), "channelId": "9"}} if parent else {})
        for id, author, text, parent in ROWS
    ],
}
SLACK = [
    {"user": author, "text": text, "ts": f"170000000{id}.0001"}
    | {"thread_ts": f"170000000{parent or id}.0001"}
    | ({"bot_id": "B01"} if author == "Clay" else {})
    for id, author, text, parent in ROWS
]
REDDIT = [
    {
        "id": f"c{id}",
        "parent_id": f"t1_c{parent}" if parent else "t3_post",
        "author": author.replace("Clay", "AutoModerator"),
        "body": text,
        "created_utc": 1700000000 + id,
    }
    for id, author, text, parent in ROWS
]


@pytest.mark.parametrize(
    "text",
    [CSV, json.dumps(DISCORD, indent=2), json.dumps(SLACK), "\n".join(map(json.dumps, REDDIT))],
    ids=["csv", "discord", "slack", "reddit"],
)
def test_messages_are_paired_by_reply_without_bots(tmp_path, text):
    (tmp_path / "log").write_text(text)
    assert list(read_pairs(tmp_path / "log")) == PAIRS
    assert next(read_conversations(tmp_path / "log")).authors >= {"Ana Ruiz", "kestrel_99"}


def test_ids_that_a_spreadsheet_changed(tmp_path):
    log = "id;author;text;reply_to\n{0};ana;Which kiln?;\n{1};bo;Electric;1001\n"
    (tmp_path / "log.csv").write_text(log.format("1,001", "1,002") + "7;cy;Hello;\n")
    assert list(read_pairs(tmp_path / "log.csv")) == [("Which kiln?", "Electric")]
    (tmp_path / "log.csv").write_text(log.format("1.23E+18", "1.23E+18"))
    with pytest.raises(GraphspeakError, match="ids were rounded"):
        list(read_pairs(tmp_path / "log.csv"))


def test_without_replies_messages_are_paired_in_time_within_a_channel(tmp_path, caplog):
    (tmp_path / "log.csv").write_text(
        "channel,user,time,text\n"
        "pots,bo,2024-03-01 10:02,Gas\n"
        "pots,ana,2024-03-01 10:00,Hello.\n"
        "bikes,cy,2024-03-01 10:01,Flat tyre\n"
        "pots,ana,2024-03-01 10:01,Which kiln?\n"
        "pots,ana,2024-03-02 09:00,Good morning\n"
    )
    assert list(read_pairs(tmp_path / "log.csv")) == [("Hello. Which kiln?", "Gas")]
    assert "paired in order" in caplog.text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<@123> try <https://a.example|this> <:pot:55>", "try"),
        ("see [the guide](https://a.example/x) or www.a.example.", "see the guide or ."),
        ("&gt; too hot\n\n/u/kestrel yes &amp; no", "yes & no"),
        ("@ana.r: write to bo@a.example", "write to"),
        ("[deleted]", ""),
        ("1 < 2 and 3 > 2, you/me", "1 < 2 and 3 > 2, you/me"),
    ],
)
def test_cleaning(text, cleaned):
    assert clean(text) == cleaned


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_json_log_without_times_is_cleaned_and_its_bots_counted(tmp_path, caplog, wrapped):
    caplog.set_level("INFO", logger="graphspeak")
    rows = [("ana", "Which kiln?"), ("SpamBot", "Buy"), ("bo", "@ana Gas https://a.example")]
    log = [{"author": author, "text": text} for author, text in rows]
    (tmp_path / "log.json").write_text(json.dumps({"messages": log} if wrapped else log))
    assert list(read_pairs(tmp_path / "log.json")) == [("Which kiln?", "Gas")]
    assert "bots or the system, which are left out: 1" in caplog.text


def test_a_persons_role_in_a_log_is_only_a_job(tmp_path):
    (tmp_path / "log.csv").write_text("author,role,text\nana,member,Why?\nbo,Developer,A bug\n")
    assert list(read_pairs(tmp_path / "log.csv")) == [("Why?", "A bug")]
