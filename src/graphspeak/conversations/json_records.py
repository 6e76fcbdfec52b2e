"""Corpora in JSON: pairs, token lists, turns, OpenAI-style messages, ShareGPT and message logs."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from graphspeak.conversations import fields
from graphspeak.conversations.conversation import Conversation
from graphspeak.conversations.message_logs import Message
from graphspeak.storage.errors import GraphspeakError, SetAside
from graphspeak.storage.json_stream import json_records
from graphspeak.storage.reading import Source, parse_json
from graphspeak.storage.tables import fold_name, match_columns
from graphspeak.text.words import join_words

_OPENING = re.compile(r'\s*(\{|\[\s*["{\[\]])')
_LINE_OF_ITS_OWN = re.compile(r"\s*(\{.*\s*\n\{|[{\[].*[}\]][ \r]*(\n|$)|.*$)")
_ARRAY_OF_CONVERSATIONS = re.compile(r'\s*\[\s*\{[^{}]*"(conversations|messages|turns)"\s*:\s*\[')
_NAME_KEYS = ("name", "username", "nickname", "global_name", "display_name", "real_name")
_COLUMNS = {**fields.PAIR, **fields.TASK, **fields.MESSAGE, **fields.TURNS}
_MAX_CHARACTERS = 1_000_000_000


def is_json(source: Source) -> bool:
    return bool(_OPENING.match(source.head))


def read_json(source: Source, set_aside: SetAside) -> Iterator[Conversation | Message]:
    records = _records(source, set_aside)
    first = list(islice(records, 2))
    for place, record in chain(first, records):
        try:
            yield from _interpret(record, is_whole_file=len(first) == 1)
        except GraphspeakError as error:
            error.file, error.place = source.name, place
            set_aside(error)


def _records(source: Source, set_aside: SetAside) -> Iterator[tuple[str, Any]]:
    if _ARRAY_OF_CONVERSATIONS.match(source.head):  # ShareGPT is one, and too large to read whole.
        values = ((f"line {item.line}", item.value) for item in json_records(source, lists=()))
    elif _LINE_OF_ITS_OWN.match(source.head):
        values = ((f"line {line}", value) for line, value in source.json_lines(set_aside))
    else:
        values = (("", value) for value in [_parse_whole(source)])
    for place, value in values:
        if isinstance(value, list) and not all(map(_is_turn, value)):
            for number, item in enumerate(value, 1):
                yield f"{place} item {number}".strip(), item
        else:
            yield place, value


def _parse_whole(source: Source) -> Any:
    try:
        return parse_json(source.text(_MAX_CHARACTERS))
    except GraphspeakError as error:
        error.file = source.name
        raise


def _interpret(record: Any, *, is_whole_file: bool) -> Iterator[Conversation | Message]:
    found = _fields(record) if isinstance(record, dict) else {"turns": record}
    turns = found.get("turns")
    if isinstance(turns, list) and _is_log(turns, is_whole_file=is_whole_file):
        yield from map(_message, filter(_is_message, turns))
    elif isinstance(turns, list):
        yield _conversation(turns)
    elif "post" in found and "response" in found:
        yield Conversation((_post(found), _text(found["response"])))
    elif "text" in found and ("author" in found or "conversation" in found or "bot" in found):
        yield _message(record)
    else:
        keys = f" (its keys are {', '.join(list(record)[:8])})" if isinstance(record, dict) else ""
        raise GraphspeakError(
            f"is not a pair, a conversation or a message{keys}",
            remedy='give "post" and "response", or "turns", or "author" and "text"',
        )


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    return {field: record[key] for field, key in _keys(tuple(record)).items()}


@lru_cache(maxsize=256)
def _keys(names: tuple[str, ...]) -> dict[str, str]:
    return {field: names[place] for field, place in match_columns(names, _COLUMNS).items()}


def _is_log(turns: list[Any], *, is_whole_file: bool) -> bool:
    """Names alone make a log of a whole file, but not of one dialogue among many."""
    for found in map(_fields, filter(_is_message, turns)):
        is_named = "author" in found and _scalar(found["author"]).casefold() not in fields.ROLES
        if "time" in found or "reply_to" in found or (is_whole_file and is_named):
            return True
    return False


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and _are_message_keys(tuple(value))


@lru_cache(maxsize=256)
def _are_message_keys(names: tuple[str, ...]) -> bool:
    """Whether they hold a text, and are not those of an OpenAI-style or ShareGPT turn."""
    return "text" in _keys(names) and {"role", "value"}.isdisjoint(map(fold_name, names))


def _is_turn(value: Any) -> bool:
    if not isinstance(value, dict):
        return isinstance(value, str)
    found = _keys(tuple(value))
    return ("role" in found or "text" in found) and "response" not in found


def _conversation(turns: list[Any]) -> Conversation:
    texts, authors = [], set()
    for turn in turns:
        if not isinstance(turn, dict):
            texts.append(_text(turn))
            continue
        found = _fields(turn)
        role = found.get("role")
        if "text" not in found and role is None:
            raise GraphspeakError("has a turn without text", remedy='give each turn a "content"')
        text = _text(found.get("text"))
        is_call = not text and {"toolcalls", "functioncall"} & set(map(fold_name, turn))
        if not is_call and _scalar(role).casefold() not in fields.UNSPOKEN_ROLES:
            texts.append(text)
        if found.get("author") != role:
            authors.add(_scalar(found["author"]))
    return Conversation(tuple(texts), authors=frozenset(authors))


def _post(found: Mapping[str, Any]) -> str:
    """A post is one turn, unless it is a list of whole turns, of which the last is answered."""
    post = found["post"]
    if isinstance(post, list) and any(isinstance(turn, str) and " " in turn for turn in post):
        return _text(post[-1])
    halves = ("post", *fields.TASK) if post == found.get("instruction") else ("post",)
    return fields.whole_post({field: _text(found.get(field)) for field in halves})


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if value is None or type(value) in (int, float):
        return _scalar(value)
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        return join_words(value)
    if isinstance(value, list) and all(isinstance(part, str | dict) for part in value):
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        return " ".join(part.strip() for part in parts if isinstance(part, str)).strip()
    raise GraphspeakError("has a turn that is not text", remedy="give a string or a list of tokens")


def _message(record: dict[str, Any]) -> Message:
    found = _fields(record)
    profiles = [p for p in (found.get("author"), record.get("user_profile")) if isinstance(p, dict)]
    names = [_scalar(profile.get(key)) for profile in profiles for key in _NAME_KEYS]
    cells = {field: _scalar(value) for field, value in found.items() if field in fields.MESSAGE}
    cells["text"] = _text(found["text"])
    if any(_fields(profile).get("bot") for profile in profiles):
        cells["bot"] = "true"
    return Message.of(cells, names)


def _scalar(value: Any) -> str:
    """A value as a table's cell would hold it; an author or a reference is its name or id."""
    if isinstance(value, dict):
        keys = (*_NAME_KEYS, "messageId", "message_id", "id")
        value = next((value[key] for key in keys if key in value), None)
    return "" if value is None else str(value).strip()
