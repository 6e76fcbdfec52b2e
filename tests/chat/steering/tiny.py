"""Language models and graphs small enough to build in a test."""

import numpy as np
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.steering.backend import SteeredModel
from graphspeak.chat.steering.language_model import LanguageModel
from graphspeak.chat.steering.targets import COMMONPLACE
from graphspeak.graph import ConceptGraph, Edges
from graphspeak.graph.block_list import BlockList
from graphspeak.graph.usage import Usage

TEMPLATE = (
    "{% for m in messages %}<turn>{{ m.role }}\n{{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
)
TEXT = (
    "we saw the puppy on a leash and two leashes in the park with a guitar and a chord "
    "then coffee in a mug after rain under an umbrella damn system user assistant"
)
FLOWS = {
    "puppy": ["leash"],
    "guitar": ["chord"],
    "coffee": ["mug"],
    "rain": ["umbrella"],
    "raid": ["zorblax"],
    "toe": ["damn", "park"],
    "leash": ["puppy"],
}
HEADS = {"num_attention_heads": 2}
SIZES = {
    "llama": HEADS | {"intermediate_size": 32, "num_key_value_heads": 1},
    "mistral": HEADS | {"intermediate_size": 32, "num_key_value_heads": 1, "sliding_window": 8},
    "gpt2": HEADS,
    "bloom": HEADS,
    "mpt": HEADS,
    # An untrained Mamba otherwise repeats the last token, and forgets the post before its reply.
    "mamba": {"state_size": 4, "conv_kernel": 12, "tie_word_embeddings": False},
    "rwkv": {"num_hidden_layers": 2},
}


def tokenizer(*, template=TEMPLATE, sentencepiece=False):
    """It holds each word of `TEXT` whole, and spells any other in pieces."""
    core = Tokenizer(models.BPE())
    if sentencepiece:
        core.pre_tokenizer, core.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        alphabet = [chr(code) for code in range(33, 127)] + ["\n"]
    else:
        core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        core.decoder, alphabet = decoders.ByteLevel(), pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        special_tokens=["<end>", "<turn>"], initial_alphabet=alphabet, show_progress=False
    )
    core.train_from_iterator([TEXT], trainer)
    return PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>", chat_template=template)


def language_model(kind="llama", *, window=256, spread=0.3, **tokenizer_settings):
    words = tokenizer(**tokenizer_settings)
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(words),
        hidden_size=16,
        initializer_range=spread,
        bos_token_id=None,
        eos_token_id=words.eos_token_id,
        **{"num_hidden_layers": 1} | SIZES[kind],
        **{"max_seq_len" if kind == "mpt" else "max_position_embeddings": window},
    )
    torch.manual_seed(0)
    return LanguageModel(AutoModelForCausalLM.from_config(config).eval(), words)


def save(model, folder):
    model.network.save_pretrained(folder)
    model.turns.tokenizer.save_pretrained(folder)
    return folder


def graph(flows=FLOWS, *, spellings=None):
    """Mined from 100,000 pairs, in which each target followed its source half of the time."""
    names = tuple(dict.fromkeys([*flows, *(tail for tails in flows.values() for tail in tails)]))
    names += tuple(f"common{number}" for number in range(COMMONPLACE))
    ends = [(names.index(head), names.index(tail)) for head in flows for tail in flows[head]]
    heads, tails = zip(*ends, strict=True)
    counts = np.full(len(names), 100, np.int32)
    counts[-COMMONPLACE:] = 1000
    usage = Usage(100_000, counts, counts, spellings or {})
    edges = Edges.of(heads, 0, tails, 0.5, 50)
    return ConceptGraph(names, ("DialogFlowTo",), edges, 0, usage, "inflected")


def chatbot(model=None, concepts=None, *, blocked=("damn",)):
    model, concepts = model or language_model(), concepts or graph()
    return Chatbot(SteeredModel(model, concepts, name="tiny", blocked=BlockList(blocked)))


def plain_reply(model, post, max_tokens):
    """What transformers itself writes."""
    tokenizer = model.turns.tokenizer
    inputs = tokenizer.apply_chat_template(
        [{"role": "user", "content": post}], add_generation_prompt=True, return_tensors="pt"
    )["input_ids"]
    output = model.network.generate(
        inputs, attention_mask=torch.ones_like(inputs), max_new_tokens=max_tokens, do_sample=False
    )
    text = tokenizer.decode(output[0, inputs.shape[1] :], skip_special_tokens=True)
    return text.lstrip().rstrip("\N{REPLACEMENT CHARACTER}")
