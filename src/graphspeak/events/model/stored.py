"""An events model, and its folder."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from graphspeak import bundled
from graphspeak.events.effects.meanings import Meanings
from graphspeak.events.familiarity import Familiarity
from graphspeak.events.history import History
from graphspeak.events.model.bert import BertEncoder, is_plain_bert
from graphspeak.events.model.confidence import Calibration
from graphspeak.events.model.encoders import Encoder, RecurrentEncoder
from graphspeak.events.model.network import EventNetwork
from graphspeak.events.schema import Schema
from graphspeak.events.settings import Settings
from graphspeak.learning.devices import choose_device
from graphspeak.learning.weights import load_weights, save_weights
from graphspeak.storage.manifest import new_stored_folder, open_stored_folder

KIND = "events model"
VERSION = 1


@dataclass(frozen=True)
class EventModel:
    network: EventNetwork
    calibration: Calibration
    familiarity: Familiarity
    history: History

    def save(
        self,
        folder: Path,
        *,
        record: Mapping[str, Any],
        meanings: Meanings,
        int8: bool = False,
        overwrite: bool = False,
    ) -> None:
        """`record` says how the model was made, and goes into its manifest."""
        network = self.network
        description = {
            **record,
            "settings": asdict(network.settings),
            "calibration": asdict(self.calibration),
        }
        parts = {
            "schema": network.schema.to_json(),
            "encoder": network.encoder.config,
            "familiarity": self.familiarity.to_json(),
            "history": self.history.to_json(),
        }
        with new_stored_folder(
            folder, kind=KIND, version=VERSION, description=description, overwrite=overwrite
        ) as temporary:
            for name, value in parts.items():
                (temporary / f"{name}.json").write_text(json.dumps(value) + "\n", encoding="utf-8")
            tokenizer = network.encoder.cutter.tokenizer.to_str()
            (temporary / "tokenizer.json").write_text(tokenizer, encoding="utf-8")
            save_weights(network, temporary, int8=int8)
            meanings.save(temporary)

    @classmethod
    def load(cls, model: Path | None = None, *, device: str | None = None) -> Self:
        folder = model or bundled.EVENTS_MODEL

        def read(name: str) -> Any:
            return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))

        with open_stored_folder(folder, kind=KIND, version=VERSION) as manifest:
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            network = EventNetwork(
                build_encoder(tokenizer, read("encoder")),
                [Schema.from_json(read("schema"))],
                Settings(**manifest["settings"]),
            )
            load_weights(network, folder)
            calibration = manifest["calibration"]
            return cls(
                network.to(choose_device(device)).eval(),
                Calibration(tuple(calibration["weights"]), calibration["threshold"]),
                Familiarity.from_json(read("familiarity")),
                History.from_json(read("history")),
            )


def build_encoder(tokenizer: Tokenizer, config: Mapping[str, Any]) -> Encoder:
    """An encoder of the stored kind and sizes, for stored weights to be loaded into."""
    if "transformer" not in config:
        return RecurrentEncoder(tokenizer, config)
    if is_plain_bert(config["transformer"]):
        return BertEncoder(tokenizer, config)
    from graphspeak.events.model.pretrained import PretrainedEncoder

    return PretrainedEncoder.blank(tokenizer, config)
