import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from graphspeak import Document
from graphspeak.events.model.bert import BertEncoder
from graphspeak.events.model.pretrained import PretrainedEncoder
from graphspeak.events.model.reading import Reading
from graphspeak.events.model.stored import EventModel, build_encoder
from graphspeak.storage.errors import GraphspeakError

PIECES = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    "[unused0]",
    "a",
    "ж",
    "中",
    "β",
    "##a",
    ".",
]
TEXT = "Aaa a β a aa a a aaa β a a a a a a ж. A β."


@pytest.fixture
def encoder(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 12}
    config = BertConfig(
        vocab_size=len(PIECES), num_hidden_layers=2, max_position_embeddings=12, **sizes
    )
    config.initializer_range = 0.5
    BertModel(config).save_pretrained(tmp_path)
    BertTokenizer({piece: n for n, piece in enumerate(PIECES)}).save_pretrained(tmp_path)
    return PretrainedEncoder.pretrained(str(tmp_path)).eval()


def read(encoder):
    return encoder(Reading(Document(id="d", text=TEXT), encoder.cutter).sentences)


def test_our_bert_gives_what_transformers_gives(encoder):
    ours = build_encoder(encoder.cutter.tokenizer, encoder.config).eval()
    assert isinstance(ours, BertEncoder)
    ours.load_state_dict(encoder.state_dict())
    torch.testing.assert_close(read(ours), read(encoder), atol=1e-5, rtol=0)


def test_bfloat16_gives_nearly_the_same():
    encoder = EventModel.load(device="cpu").network.encoder
    text = "Loss of p53 inhibits apoptosis. VEGF stimulated the growth of all endothelial cells."
    sentences = Reading(Document(id="d", text=text), encoder.cutter).sentences
    plain = encoder(sentences)
    with torch.autocast("cpu", torch.bfloat16):
        fast = encoder(sentences)
    assert 0 < (fast - plain).norm() / plain.norm() < 0.03


def test_pruning_drops_only_spare_pieces_and_unseen_scripts(encoder):
    before = read(encoder)
    encoder.prune(set(TEXT))
    assert set(PIECES) - encoder.cutter.tokenizer.get_vocab().keys() == {"[unused0]", "中"}
    torch.testing.assert_close(read(encoder), before)


def test_a_folder_without_an_encoder_is_named(tmp_path):
    with pytest.raises(GraphspeakError, match="cannot be loaded as an encoder"):
        PretrainedEncoder.pretrained(str(tmp_path))
