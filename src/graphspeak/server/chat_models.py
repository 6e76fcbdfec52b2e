"""What answers a chat request: the chatbot, or a store of events under the name `literature`."""

import re
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from graphspeak.ask.store import EventStore
from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.draft import Draft
from graphspeak.chat.reply import Decoding, FinishReason, Prompt, with_system_message
from graphspeak.server.excerpt import excerpt
from graphspeak.server.worker import Worker

DEFAULT = "graphspeak"
LITERATURE = "literature"

_WORD = re.compile(r"\s*\S+")


@dataclass(frozen=True, kw_only=True)
class Ending:
    finish_reason: FinishReason
    prompt_tokens: int
    reply_tokens: int
    extra: Mapping[str, Any]
    """The response's fields beyond OpenAI's."""


Writing = Generator[str | Ending, None, None]
"""A reply's text piece by piece, and then its ending."""


@dataclass(frozen=True)
class ChatModel:
    worker: Worker
    write: Callable[[Prompt, Mapping[str, Any]], Writing]


def write_reply(
    chatbot: Chatbot, system_message: str | None, prompt: Prompt, settings: Mapping[str, Any]
) -> Writing:
    history = with_system_message(prompt.history, system_message)
    with closing(chatbot.stream(prompt.post, history, **settings)) as pieces:
        for piece in pieces:
            if isinstance(piece, str):
                yield piece
                continue
            yield Ending(
                finish_reason=piece.finish_reason,
                prompt_tokens=piece.prompt_tokens,
                reply_tokens=piece.reply_tokens,
                extra={"concepts": piece.to_json()["concepts"], "subgraph": excerpt(piece)},
            )


def write_answer(store: EventStore, prompt: Prompt, settings: Mapping[str, Any]) -> Writing:
    """Only the last message is the question. With no tokenizer here, a word counts as a token."""
    answer = store.ask(prompt.post)
    draft = Draft(Decoding(**settings))
    for word in (*_WORD.findall(answer.to_text()), None):
        draft.add(word)
    yield from draft.text.splitlines(keepends=True)
    yield Ending(
        finish_reason=draft.finish_reason or "stop",
        prompt_tokens=len(prompt.post.split()),
        reply_tokens=draft.tokens,
        extra={"claims": answer.to_json()["claims"]},
    )
