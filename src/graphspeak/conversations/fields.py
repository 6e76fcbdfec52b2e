"""The names that corpora give their columns and keys, the likeliest first."""

# ruff: noqa: SIM905

from collections.abc import Mapping

from graphspeak.storage.tables import Columns

PAIR: Columns = {
    "post": (
        "post prompt question instruction input context query source message user utterance q"
    ).split(),
    "response": "response reply answer completion output target assistant a".split(),
}

TASK: Columns = {"instruction": ["instruction"], "input": ["input", "context"]}
"""The two halves of a post in Alpaca and Dolly."""

MESSAGE: Columns = {
    "text": "text content body message value utterance comment".split(),
    "author": "author author_name username user from sender speaker name user_id role".split(),
    "role": "role from".split(),
    "time": "time timestamp date datetime created_at created_utc created sent_at ts".split(),
    "id": "id message_id msg_id comment_id ts".split(),
    "reply_to": (
        "reply_to reply_to_id reply_to_message_id in_reply_to in_reply_to_id parent_id parent "
        "reference message_reference thread_ts"
    ).split(),
    "conversation": "conversation_id conversation dialogue_id dialog_id thread_id".split(),
    "channel": "channel channel_id room".split(),
    "bot": "is_bot bot bot_id".split(),
}

TURNS: Columns = {
    "turns": "turns messages conversations conversation dialog dialogue utterances".split()
}

UNSPOKEN_ROLES = {"system", "developer", "tool", "function", "function_call", "observation"}
ROLES = {*UNSPOKEN_ROLES, "user", "human", "assistant", "bot", "gpt", "model"}


def whole_post(cells: Mapping[str, str]) -> str:
    """The post; if it is an instruction, with the input that it is about."""
    if cells["post"] == cells.get("instruction"):
        return f"{cells['post']} {cells.get('input', '')}".strip()
    return cells["post"]
