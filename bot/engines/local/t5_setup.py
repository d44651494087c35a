"""A program that downloads t5-small and converts it for CTranslate2, without PyTorch.

Its argument is the folder to make, inside a scratch folder.
It prints the bytes fetched and expected, a line at a time.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

REPOSITORY = "google-t5/t5-small"

Weights = dict[str, Any]


class _Reporter(tqdm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": False})  # type: ignore[no-untyped-call]

    def display(self, *arguments: Any, **options: Any) -> None:
        print(int(self.n), int(self.total or 0), flush=True)


def convert(config: dict[str, Any], weights: Weights, vocabulary: list[str], folder: Path) -> None:
    spec = TransformerSpec.from_config(
        config["num_layers"], config["num_heads"], relative_attention_bias=True, rms_norm=True
    )
    shared = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = shared
    spec.decoder.projection.weight = shared
    spec.decoder.scale_outputs = config["d_model"] ** -0.5
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")
    vocabulary = vocabulary + [f"<extra_id_{i}>" for i in range(len(shared) - len(vocabulary))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir()
    spec.save(str(folder))


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
    # All layers share the first one's position bias.
    bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(stack.layer):
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = np.int32(128)
        # Each sublayer, with its name in the checkpoint and the matrices fused in each linear.
        sublayers: list[tuple[Any, str, list[str]]] = [
            (layer.self_attention, "SelfAttention", ["qkv", "o"])
        ]
        if side == "decoder":
            sublayers.append((layer.attention, "EncDecAttention", ["q", "kv", "o"]))
        for position, (attention, name, groups) in enumerate(sublayers):
            path = f"{side}.block.{number}.layer.{position}"
            attention.queries_scale = 1.0
            attention.layer_norm.gamma = weights[f"{path}.layer_norm.weight"]
            for linear, group in zip(attention.linear, groups, strict=True):
                linear.weight = np.concatenate(
                    [weights[f"{path}.{name}.{m}.weight"] for m in group]
                )
        path = f"{side}.block.{number}.layer.{len(sublayers)}"
        layer.ffn.layer_norm.gamma = weights[f"{path}.layer_norm.weight"]
        layer.ffn.linear_0.weight = weights[f"{path}.DenseReluDense.wi.weight"]
        layer.ffn.linear_1.weight = weights[f"{path}.DenseReluDense.wo.weight"]


def _fetched(name: str, scratch: Path) -> str:
    """From Hugging Face's cache if it is there. A download is needed once, so it isn't kept."""
    cached = try_to_load_from_cache(REPOSITORY, name)
    if isinstance(cached, str):
        return cached
    return hf_hub_download(REPOSITORY, name, local_dir=scratch, tqdm_class=_Reporter)


def main(folder: Path) -> None:
    config = Path(_fetched("config.json", folder.parent))
    tokeniser = _fetched("spiece.model", folder.parent)
    checkpoint = _fetched("model.safetensors", folder.parent)
    pieces = SentencePieceProcessor(model_file=tokeniser)
    vocabulary = [pieces.id_to_piece(i) for i in range(pieces.vocab_size())]
    convert(json.loads(config.read_bytes()), load_file(checkpoint), vocabulary, folder)
    shutil.copyfile(tokeniser, folder / "spiece.model")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
