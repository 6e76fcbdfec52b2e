"""The sizes, thresholds and rates of an events model, and their presets."""

from dataclasses import dataclass

from graphspeak.storage.errors import GraphspeakError


@dataclass(frozen=True, kw_only=True)
class Settings:
    # The encoder, where it is a BiLSTM over word vectors. A pretrained one has its own sizes.
    word_size: int = 200
    lstm_size: int = 100

    # Spans and relations.
    entity_tokens: int = 12
    trigger_tokens: int = 5
    span_size: int = 128
    context_size: int = 256
    pair_size: int = 128

    # The search.
    type_size: int = 32
    role_size: int = 16
    action_size: int = 8
    scorer_size: int = 128
    pair_features: bool = True
    """Let the search see the vector from which each relation was predicted."""
    beam: int = 8

    # Triggers and relations lean towards recall: the search can drop an edge but cannot add one.
    entity_threshold: float = 0.35
    trigger_threshold: float = 0.15
    relation_threshold: float = 0.1
    search_threshold: float = 0.3
    support_threshold: float = 0.09
    """An event is not scored if its trigger, arguments and relations give it less of a chance."""
    modification_threshold: float = 0.35

    # Training.
    epochs: int = 20
    batch_tokens: int = 512
    encoder_rate: float = 3e-4
    rate: float = 2e-3
    weight_decay: float = 0.01
    dropout: float = 0.2
    word_dropout: float = 0.1
    amsgrad: bool = False
    """The paper's optimiser: AMSGrad at a constant rate, stopped early."""
    patience: int = 2
    """With `amsgrad`, stop once so many of the run's five held-out scores in a row are no gain."""
    held_out: float = 0.1
    """The share of the documents kept for scores and thresholds, when there is no --dev."""
    auxiliary_share: float = 0.5
    """Sentences of auxiliary corpora in an epoch, for each of the main corpus."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.endswith(("_threshold", "dropout", "held_out")) and not 0 <= value < 1:
                raise GraphspeakError(f"{name} is {value}", remedy="give a share from 0 to below 1")
            if type(value) is int and (value < 1 or (name.endswith("_size") and value % 2)):
                raise GraphspeakError(f"{name} is {value}", remedy="give 1 or more; sizes are even")


PRESETS = {
    "default": Settings(),
    # Table 5 of the paper. Its hidden layer of 60 follows from the sizes: structure and buffer,
    # joined, are as wide as a type and a word (20 + 100). Its batch is 100 sentences.
    "paper": Settings(
        type_size=20,
        role_size=10,
        action_size=4,
        scorer_size=100,
        pair_features=False,
        search_threshold=0.5,
        support_threshold=0.0,
        epochs=100,
        batch_tokens=3000,
        encoder_rate=1e-3,
        rate=1e-3,
        weight_decay=1e-3,
        dropout=0.5,
        amsgrad=True,
    ),
}
