"""Downloads a model from Hugging Face, and writes it in GGUF, the format that llama.cpp reads.

Usage: to-gguf.py REPOSITORY REVISION DOWNLOAD_FOLDER OUTPUT

It knows the lab's two models: SmolLM2 (Llama's architecture) and MiniLM (BERT's).
"""

import json
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download


def read_tensors(path):
    """Yields each floating-point tensor of a safetensors file, with its name, in 32 bits."""
    data = numpy.memmap(path, mode="r")
    header_end = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:header_end].tobytes())
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        start, end = tensor["data_offsets"]
        raw = data[header_end + start : header_end + end]
        if tensor["dtype"] == "F32":
            yield name, raw.view(numpy.float32).reshape(tensor["shape"])
        elif tensor["dtype"] == "BF16":
            # A bfloat16 is the upper half of a float32.
            widened = raw.view(numpy.uint16).astype(numpy.uint32) << 16
            yield name, widened.view(numpy.float32).reshape(tensor["shape"])


def add_sizes(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])


def add_tokens(writer, tokenizer, spell):
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_token_list([token if token in special else spell(token) for token in tokens])
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])


def describe_llama(writer, config, tokenizer):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    add_tokens(writer, tokenizer, spell=str)
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def spell_word_piece(token):
    """BERT marks the pieces that go on with a word, and llama.cpp those that begin one."""
    return token[2:] if token.startswith("##") else "\u2581" + token


def describe_bert(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    add_tokens(writer, tokenizer, spell=spell_word_piece)
    writer.add_bos_token_id(vocabulary["[CLS]"])
    writer.add_sep_token_id(vocabulary["[SEP]"])
    writer.add_unk_token_id(vocabulary["[UNK]"])
    writer.add_pad_token_id(vocabulary["[PAD]"])


def interleave_halves(weights, heads):
    """Rotary positions turn pairs of rows. The download has a pair half a head apart, and llama.cpp side by side."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer, architecture, config, path):
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, weights in read_tensors(path):
        # A sentence's embedding is the mean of its tokens', so BERT's own pooler is not used.
        if name.startswith("pooler."):
            continue
        if name.endswith("q_proj.weight"):
            weights = interleave_halves(weights, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            weights = interleave_halves(weights, config["num_key_value_heads"])
        if architecture == gguf.MODEL_ARCH.LLAMA and weights.ndim == 2:
            weights = weights.astype(numpy.float16)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), weights)


ARCHITECTURES = {"llama": (gguf.MODEL_ARCH.LLAMA, describe_llama), "bert": (gguf.MODEL_ARCH.BERT, describe_bert)}


def main(repository, revision, folder, output):
    def download(name):
        return Path(hf_hub_download(repository, name, revision=revision, local_dir=folder))

    config = json.loads(download("config.json").read_bytes())
    tokenizer = json.loads(download("tokenizer.json").read_bytes())
    architecture, describe = ARCHITECTURES[config["model_type"]]

    writer = gguf.GGUFWriter(output, config["model_type"])
    writer.add_name(repository)
    add_sizes(writer, config)
    describe(writer, config, tokenizer)
    add_tensors(writer, architecture, config, download("model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


main(*sys.argv[1:])
