"""A program that downloads t5-small and converts it for CTranslate2, without PyTorch.

Its argument is the folder to make. `models.converters.run` starts it.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from bot.models import hub

REPOSITORY = "google-t5/t5-small"
RELATIVE_ATTENTION_MAX_DISTANCE = 128

# CTranslate2 fuses some of the query, key, value and output matrices into one linear layer.
_SELF_ATTENTION_MATRICES = (["q", "k", "v"], ["o"])
_CROSS_ATTENTION_MATRICES = (["q"], ["k", "v"], ["o"])

Weights = dict[str, Any]  # the checkpoint's arrays, by name


def main(folder: Path) -> None:
    scratch = folder.parent
    config_file = hub.fetch(REPOSITORY, scratch, "config.json")
    tokeniser_file = hub.fetch(REPOSITORY, scratch, "spiece.model")
    checkpoint_file = hub.fetch(REPOSITORY, scratch, "model.safetensors")
    tokeniser = SentencePieceProcessor(model_file=str(tokeniser_file))
    vocabulary = [tokeniser.id_to_piece(number) for number in range(tokeniser.vocab_size())]
    spec = _build_spec(json.loads(config_file.read_bytes()), load_file(checkpoint_file), vocabulary)
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir()
    spec.save(str(folder))
    shutil.copyfile(tokeniser_file, folder / "spiece.model")


def _build_spec(config: dict[str, Any], weights: Weights, vocabulary: list[str]) -> Any:
    """Returns CTranslate2's description of the model, filled with the checkpoint's weights."""
    spec = TransformerSpec.from_config(
        config["num_layers"], config["num_heads"], relative_attention_bias=True, rms_norm=True
    )
    embeddings = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = embeddings
    spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = embeddings
    spec.decoder.scale_outputs = config["d_model"] ** -0.5
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")

    # The model has more embeddings than the tokeniser has tokens.
    padding = [f"<extra_id_{number}>" for number in range(len(embeddings) - len(vocabulary))]
    spec.register_source_vocabulary(vocabulary + padding)
    spec.register_target_vocabulary(vocabulary + padding)
    spec.config.bos_token = "<pad>"
    spec.config.decoder_start_token = "<pad>"
    return spec


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    """Copies the weights of one `side`: the encoder or the decoder."""
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    # All layers share the first one's position bias.
    bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(stack.layer):
        block = f"{side}.block.{number}.layer"
        attention = layer.self_attention
        attention.relative_attention_bias = bias
        attention.relative_attention_max_distance = np.int32(RELATIVE_ATTENTION_MAX_DISTANCE)
        _fill_attention(attention, weights, f"{block}.0", "SelfAttention", _SELF_ATTENTION_MATRICES)
        if side == "encoder":
            _fill_feed_forward(layer.ffn, weights, f"{block}.1")
        else:
            _fill_attention(
                layer.attention, weights, f"{block}.1", "EncDecAttention", _CROSS_ATTENTION_MATRICES
            )
            _fill_feed_forward(layer.ffn, weights, f"{block}.2")


def _fill_attention(
    attention: Any, weights: Weights, sublayer: str, name: str, fused: Sequence[list[str]]
) -> None:
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = weights[f"{sublayer}.layer_norm.weight"]
    for linear, matrices in zip(attention.linear, fused, strict=True):
        arrays = [weights[f"{sublayer}.{name}.{matrix}.weight"] for matrix in matrices]
        linear.weight = np.concatenate(arrays)


def _fill_feed_forward(feed_forward: Any, weights: Weights, sublayer: str) -> None:
    feed_forward.layer_norm.gamma = weights[f"{sublayer}.layer_norm.weight"]
    feed_forward.linear_0.weight = weights[f"{sublayer}.DenseReluDense.wi.weight"]
    feed_forward.linear_1.weight = weights[f"{sublayer}.DenseReluDense.wo.weight"]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
