"""The network that a training run starts from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from graphspeak.events.model.encoders import Encoder, recurrent_encoder
from graphspeak.events.model.network import EventNetwork
from graphspeak.events.model.stored import EventModel, build_encoder
from graphspeak.events.model.transfer import transfer
from graphspeak.events.schema import Schema
from graphspeak.events.settings import PRESETS, Settings
from graphspeak.events.training.corpus import Corpus
from graphspeak.events.training.recipe import BILSTM, Recipe
from graphspeak.learning.settings import change_settings
from graphspeak.learning.vectors import read_vectors
from graphspeak.storage.errors import GraphspeakError
from graphspeak.text.tokens import token_spans

_COMMON_VECTORS = 50_000
"""Words with a vector are known beyond the training text, up to this many."""

# At the full rates, a few more documents of the same kind make a model worse: it forgets.
_RETRAINING_RATE, _RETRAINING_EPOCHS = 6e-5, 5


def choose_settings(recipe: Recipe, parent: EventModel | None, *, retraining: bool) -> Settings:
    """`retraining` is for data with no type that the parent lacks."""
    base = _inherited(parent, retraining=retraining) if parent else PRESETS[recipe.preset]
    settings = change_settings(base, recipe.changes)
    for name, value in vars(settings).items():
        if parent and name.endswith(("_size", "_features")) and value != getattr(base, name):
            raise GraphspeakError(
                f"{name} cannot change in a trained model", remedy="start afresh with --encoder"
            )
    return settings


def _inherited(parent: EventModel, *, retraining: bool) -> Settings:
    settings, full_rate = parent.network.settings, parent.history.encoder_rate
    if not retraining:  # The parent may itself have been retrained.
        return replace(settings, epochs=Settings.epochs, rate=Settings.rate, encoder_rate=full_rate)
    return replace(
        settings,
        epochs=_RETRAINING_EPOCHS,
        rate=_RETRAINING_RATE,
        encoder_rate=min(full_rate, _RETRAINING_RATE),
    )


def fresh_network(recipe: Recipe, corpora: Sequence[Corpus], settings: Settings) -> EventNetwork:
    if recipe.new_encoder == BILSTM:
        encoder = _recurrent_encoder(recipe, corpora, settings)
    else:
        from graphspeak.events.model.pretrained import PretrainedEncoder

        encoder = PretrainedEncoder.pretrained(str(recipe.new_encoder))
        if recipe.int8:
            texts = (document.text for corpus in corpora for document in corpus.documents)
            encoder.prune({letter for text in texts for letter in text + text.lower()})
    return EventNetwork(encoder, [corpus.schema for corpus in corpora], settings)


def derived_network(
    parent: EventNetwork, schemas: Sequence[Schema], settings: Settings
) -> EventNetwork:
    """A network for these schemas, with all that `parent` knows of them."""
    encoder = build_encoder(parent.encoder.cutter.tokenizer, parent.encoder.config)
    network = EventNetwork(encoder, schemas, settings)
    transfer(parent, network)
    return network


def _recurrent_encoder(recipe: Recipe, corpora: Sequence[Corpus], settings: Settings) -> Encoder:
    counts = Counter(
        document.text[start:end].lower()
        for corpus in corpora
        for document in corpus.documents
        for start, end in token_spans(document.text)
    )
    vectors, size = {}, settings.word_size
    if recipe.vectors:
        words, matrix = read_vectors(recipe.vectors, counts, limit=_COMMON_VECTORS)
        vectors, size = dict(zip(words, matrix, strict=True)), matrix.shape[1]
    # Words seen once stay unknown, so that the unknown word is learned too.
    repeated = [word for word, count in counts.items() if count > 1]
    return recurrent_encoder(repeated, vectors, embedding=size, width=settings.lstm_size)
