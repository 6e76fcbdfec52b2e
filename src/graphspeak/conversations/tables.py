"""Corpora in CSV or TSV: a pair a row, or a message a row."""

import logging
import re
from collections.abc import Iterator

from graphspeak.conversations import fields
from graphspeak.conversations.conversation import Conversation
from graphspeak.conversations.message_logs import Message
from graphspeak.storage.errors import SetAside
from graphspeak.storage.reading import Source
from graphspeak.storage.tables import Header, find_delimiter, find_header, read_records, read_rows

logger = logging.getLogger(__name__)

_HEADER_WORDS = {
    *fields.PAIR["post"],
    *fields.PAIR["response"],
    *fields.MESSAGE["text"],
    *fields.ROLES,
    *("b", "r", "src", "tgt", "request", "sentence", "turn", "speaker", "column", "col"),
}


def read_table(source: Source, set_aside: SetAside) -> Iterator[Conversation | Message]:
    pairs = find_header(source, {**fields.PAIR, **fields.TASK}, required=fields.PAIR)
    log = _log_header(source)
    if log and (not pairs or "reply_to" in log.positions):
        for _, record in read_records(source, log, set_aside=set_aside):
            yield Message.of(record)
    elif pairs:
        for _, record in read_records(source, pairs, set_aside=set_aside):
            yield Conversation((fields.whole_post(record), record["response"]))
    else:
        yield from _read_two_columns(source, set_aside)


def _log_header(source: Source) -> Header | None:
    return find_header(source, fields.MESSAGE, required=("text", "author")) or find_header(
        source, fields.MESSAGE, required=("text", "conversation")
    )


def _read_two_columns(source: Source, set_aside: SetAside) -> Iterator[Conversation]:
    # Outside a .csv file, a comma is more likely prose than a delimiter.
    delimiter = find_delimiter(source) if source.suffix == ".csv" else "\t"
    if delimiter not in source.head:
        raise source.error(
            "is in no known format of conversations",
            remedy="give JSON Lines, or a table with the columns post and response",
        )
    read_any = False
    for line, cells in read_rows(source, delimiter=delimiter, set_aside=set_aside):
        is_pair = len(cells) > 1 and not any(cells[2:])
        if is_pair and not read_any and all(map(_is_column_name, cells[:2])):
            logger.info("%s, line %d: taken for a header: %s, %s", source.name, line, *cells[:2])
        elif is_pair:
            read_any = True
            yield Conversation((cells[0], cells[1]))
        elif read_any or len(cells) == 1:
            cause = f"needs 2 cells, a post and a response, and has {len(cells)}"
            set_aside(source.error(cause, line=line, remedy="mend or remove the line"))
        else:
            raise source.error(
                f"has {len(cells)} columns, and no header that says which to read",
                line=line,
                remedy="name two of them post and response, or author and text",
            )


def _is_column_name(cell: str) -> bool:
    words = re.findall(r"[^\s\d_-]+", cell.casefold())
    return bool(words) and all(word.removesuffix("s") in _HEADER_WORDS for word in words)
