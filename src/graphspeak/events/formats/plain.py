"""Plain text: one file, one document, and not a character changed."""

import re
from collections.abc import Iterator

from graphspeak.events.document import Document
from graphspeak.events.formats.checking import MAX_DOCUMENT
from graphspeak.events.formats.writers import FEATURES, FolderWriter, lacking
from graphspeak.storage.errors import SetAside
from graphspeak.storage.reading import Source

_CITATION_FORMATS = {
    "RIS": re.compile(r"TY {1,2}- [A-Z]+"),
    "BibTeX": re.compile(r"@[A-Za-z]+\{[^\s,]*,(\s*\w+\s*=.*)?"),
    "EndNote": re.compile(r"%0 [A-Z][A-Za-z ]+"),
    "Web of Science": re.compile(r"FN (Clarivate|Thomson Reuters|ISI) .*"),
}


def recognise(source: Source) -> bool:
    """Anything but markup and data in some other format, whose tags would be taken for words."""
    markup = re.match(r"\s*<(\?xml|!doctype|html)", source.head, re.IGNORECASE)
    return not (markup or source.suffix in (".xml", ".nxml", ".json") or citation_format(source))


def citation_format(source: Source) -> str | None:
    """The name of the source's format, if it is a reference manager's that has no reader."""
    lines = source.top_lines()
    names = (name for name, tag in _CITATION_FORMATS.items() if any(map(tag.fullmatch, lines)))
    return next(names, None)


def read(source: Source, set_aside: SetAside) -> Iterator[Document]:
    text = source.text(MAX_DOCUMENT)
    if not text.strip():
        raise source.error("is empty", remedy="check the input")
    yield Document(id=source.stem, text=text)


WRITER = FolderWriter(files=lambda document: {".txt": document.text}, drops=lacking(*FEATURES))
