"""The public face of the events job."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from graphspeak import bundled
from graphspeak.events.document import Document
from graphspeak.events.model.extraction import analyse
from graphspeak.events.model.stored import EventModel
from graphspeak.events.options import ExtractionOptions
from graphspeak.learning.devices import keep_kernels
from graphspeak.storage.errors import SetAside, refuse
from graphspeak.storage.manifest import fingerprint

logger = logging.getLogger(__name__)

_DEFAULTS = ExtractionOptions()


class EventExtractor:
    """Finds entities and nested, overlapping events in text.

    >>> document = EventExtractor.load().extract("Loss of p53 inhibits apoptosis.")
    """

    def __init__(self, model: EventModel, folder: Path) -> None:
        self._model = model
        self._warned = False
        self.folder = folder
        self.fingerprint = fingerprint(folder)
        self.schema = model.network.schema

    @classmethod
    def load(
        cls, model: str | os.PathLike[str] | None = None, *, device: str | None = None
    ) -> Self:
        """Open a model folder, or the bundled model, on a GPU if there is one."""
        keep_kernels(256)  # New text never stops bringing new shapes, and memory would grow.
        folder = bundled.EVENTS_MODEL if model is None else Path(model)
        return cls(EventModel.load(folder, device=device), folder)

    def extract(self, text: str | Document, **options: Any) -> Document:
        """The events of one text, or of a document with its entities.

        The keywords are the fields of `ExtractionOptions`.
        """
        document = Document(id="text", text=text) if isinstance(text, str) else text
        return self.extract_block([document], ExtractionOptions(**options))[0]

    def extract_block(
        self,
        documents: Sequence[Document],
        options: ExtractionOptions = _DEFAULTS,
        *,
        set_aside: SetAside = refuse,
    ) -> list[Document]:
        """The events of many documents, which is several times faster than one at a time.

        The result depends on the block alone. A document beyond a limit goes to `set_aside`.
        """
        network = self._model.network
        calibration = self._model.calibration.at_least(options.min_score)
        return [
            self._stamped(analysed.answer(network, calibration)[0])
            for analysed in analyse(network, documents, options, set_aside=set_aside)
        ]

    def _stamped(self, document: Document) -> Document:
        metadata = {
            k: v for k, v in document.metadata.items() if k not in ("reviewed", "unfamiliar")
        }
        metadata["model"] = self.fingerprint
        if self._model.familiarity.is_unfamiliar(document.text):
            metadata["unfamiliar"] = True
            if not self._warned:
                self._warned = True
                logger.warning(
                    f"document {document.id} looks far from the text that this model learned from, "
                    'so expect more errors; JSON Lines output marks each such one "unfamiliar"'
                )
        return replace(document, metadata=metadata)
