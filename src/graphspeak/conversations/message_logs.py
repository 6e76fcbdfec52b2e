"""Logs of a chat room or forum: messages with an author, a time and perhaps a reply-to."""

import html
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from typing import Self

from graphspeak.conversations.conversation import Conversation
from graphspeak.conversations.fields import UNSPOKEN_ROLES
from graphspeak.storage.errors import GraphspeakError

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 30 * 60
_BOT_NAME = re.compile(
    r"(?<!tal)(?<!ab)(?<!ca)bot\]?(#?\d+)?$|^bot[\W_]|^(automoderator|mee6|dyno|system)(#\d+)?$",
    re.IGNORECASE,
)
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+?\d+")
_LABELLED_LINK = re.compile(r"\[([^\[\]\n]*)\]\(\w+://[^\s)]*\)")
_NOT_SPEECH = re.compile(
    r"""^\[(?:deleted|removed)\]$
    | ^>[ ].*\n                                   # a quoted line above the answer
    | <(?:[@\#!]|a?:|https?:)[^<>\n]*>            # mentions, emoji and links of Discord and Slack
    | \b(?:https?://|www\.)\S*[^\s.,!?)]
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | (?<![\w/])(?:@|/?u/)[\w-]+(?:\.[\w-]+)*(?:\#\d{4})?[:,]?""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    """Without links and mentions; empty if a bot wrote it."""
    is_bot: bool
    """A system prompt or a tool's output counts as a bot's."""
    author: str
    names: tuple[str, ...]
    seconds: float | None
    id: str
    reply_to: str
    conversation: str
    channel: str

    @classmethod
    def of(cls, fields: Mapping[str, str], other_names: Iterable[str] = ()) -> Self:
        author = fields.get("author", "")
        flagged = fields.get("bot", "").lower() not in ("", "0", "false", "no", "n")
        # In a table of numbered conversations "bot" and "user" are roles, and both sides count.
        is_role = "conversation" in fields and "time" not in fields and "reply_to" not in fields
        is_bot = not is_role and (flagged or bool(_BOT_NAME.search(author)))
        role = fields.get("role", "")
        if is_role or role == author:  # Beside a person's name in a log, "developer" is a job.
            is_bot |= role.casefold() in UNSPOKEN_ROLES
        return cls(
            text="" if is_bot else clean(fields["text"]),
            is_bot=is_bot,
            author=author,
            names=tuple(name for name in (author, *other_names) if name),
            seconds=_seconds(fields.get("time", "")),
            id=_message_id(fields.get("id", "")),
            reply_to=_message_id(fields.get("reply_to", "")),
            conversation=fields.get("conversation", ""),
            channel=fields.get("channel", ""),
        )


def clean(text: str) -> str:
    """What a person said, without links, addresses, mentions and quoted lines."""
    text = _LABELLED_LINK.sub(r"\1", html.unescape(text).replace("\r\n", "\n"))
    return " ".join(_NOT_SPEECH.sub("", text).split())


def conversations_of(messages: Sequence[Message], *, name: str) -> Iterator[Conversation]:
    """Threads, if any message replies to another; otherwise runs of messages in order."""
    if rounded := next((m.id for m in messages if _ROUNDED_ID.fullmatch(m.id)), None):
        raise GraphspeakError(
            f"its message ids were rounded ({rounded}), as a spreadsheet does with long numbers",
            file=name,
            remedy="give the log as it was exported",
        )
    if bots := sum(message.is_bot for message in messages):
        logger.info("%s: messages of bots or the system, which are left out: %s", name, f"{bots:,}")
    by_id = {(message.channel, message.id): message for message in messages if message.id}
    if any((message.channel, message.reply_to) in by_id for message in messages):
        return _threads(messages, by_id, name)
    if not messages[0].conversation:
        logger.warning("%s: no message replies to another, so they are paired in order", name)
    return _runs(messages)


def _threads(
    messages: Sequence[Message], by_id: Mapping[tuple[str, str], Message], name: str
) -> Iterator[Conversation]:
    roots = []
    replies = defaultdict(list)
    orphans = 0
    for message in dict.fromkeys(messages):  # Overlapping exports repeat messages.
        parent = by_id.get((message.channel, message.reply_to))
        if parent is None or parent == message:
            roots.append(message)
            orphans += parent is None and bool(message.reply_to)
        else:
            replies[parent].append(message)
    logger.info(
        f"{name}: {sum(map(len, replies.values())):,} of {len(messages):,} messages reply to "
        f"another, and {orphans:,} to one that is not there"
    )
    for root in roots:
        thread = [root]
        parents: list[int | None] = [None]
        for place, message in enumerate(thread):  # The list grows as it is read.
            thread += replies[message]
            parents += [place] * len(replies[message])
        yield Conversation(tuple(m.text for m in thread), tuple(parents), _names(thread))


def _runs(messages: Sequence[Message]) -> Iterator[Conversation]:
    rooms = defaultdict(list)
    for message in messages:
        rooms[message.channel, message.conversation].append(message)
    for room in rooms.values():
        if all(message.seconds is not None for message in room):
            room.sort(key=lambda message: message.seconds or 0)
        run: list[Message] = []
        for message in room:
            if run and _follows_pause(run[-1], message):
                yield _merge_turns(run)
                run = []
            run.append(message)
        yield _merge_turns(run)


def _follows_pause(previous: Message, message: Message) -> bool:
    if message.conversation or previous.seconds is None or message.seconds is None:
        return False
    return message.seconds - previous.seconds > _PAUSE_SECONDS


def _merge_turns(run: Sequence[Message]) -> Conversation:
    """One turn for each stretch of messages by one author."""
    stretches = groupby((m for m in run if m.text), lambda message: message.author or object())
    turns = tuple(" ".join(message.text for message in stretch) for _, stretch in stretches)
    return Conversation(turns, authors=_names(run))


def _names(messages: Iterable[Message]) -> frozenset[str]:
    return frozenset(name for message in messages for name in message.names)


def _message_id(text: str) -> str:
    """Reddit prefixes a parent's id, pandas adds a decimal, and spreadsheets group digits."""
    if re.fullmatch(r"\d{1,3}([,.\s]\d{3})+", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^t[13]_|\.0+$", "", text)


def _seconds(time: str) -> float | None:
    """Unix time, or ISO 8601. Other dates are ambiguous, and the file's order stands for them."""
    if re.fullmatch(r"\d{1,13}(\.\d+)?", time):
        return float(time) / (1000 if float(time) > 1e11 else 1)
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
