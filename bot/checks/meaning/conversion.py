"""A program that converts a sentence-transformers model for CTranslate2, without PyTorch.

Its arguments are the folder to make, and the model's hub name or folder. It takes BERT and
RoBERTa models whose weights are in safetensors.
"""

import json
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from huggingface_hub import metadata_load
from safetensors.numpy import load_file

from bot.checks.meaning.encoder import (
    DESCRIPTION_FILE,
    PROJECTION_FILE,
    TOKENIZER_FILE,
    Description,
    Encoder,
)
from bot.errors import StarlingError
from bot.models import hub
from bot.text import languages

# Their mean cosine is the model's baseline, so that one limit serves every model.
_UNRELATED_SENTENCES = (
    "The train to the airport leaves every twenty minutes.",
    "Meine Großmutter backt sonntags einen Apfelkuchen.",
    "Le gouvernement a annoncé une réforme des impôts.",
    "¿Puedes reiniciar el ordenador, por favor?",
    "Волки охотятся стаями по ночам.",
    "这首歌让我想起了童年。",
    "Sorry, we are out of blue paint.",
    "Il medico mi ha prescritto un antibiotico.",
)

Weights = dict[str, Any]
FindFile = Callable[[str], Path]  # takes a name within the model's folder


def convert(find: FindFile, folder: Path) -> None:
    """Makes a folder that `Encoder` can load."""
    modules = {
        module["type"].rpartition(".")[2]: module["path"]
        for module in _read_json(find("modules.json"))
    }
    pooling = _read_json(find(f"{modules['Pooling']}/config.json"))
    # Older versions of sentence-transformers save a flag for each mode, and newer ones its name.
    uses_first_token = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    description = Description(
        languages=_listed_languages(find("README.md")),
        pooling="first token" if uses_first_token else "mean",
    )
    folder.mkdir()
    spec = _spec(_read_json(find("config.json")), load_file(find("model.safetensors")))
    spec.save(str(folder))
    shutil.copyfile(find(TOKENIZER_FILE), folder / TOKENIZER_FILE)
    if "Dense" in modules:
        dense = load_file(find(f"{modules['Dense']}/model.safetensors"))
        np.savez(folder / PROJECTION_FILE, weight=dense["linear.weight"], bias=dense["linear.bias"])
    (folder / DESCRIPTION_FILE).write_text(description.model_dump_json())
    description.baseline = _baseline(Encoder(folder))
    (folder / DESCRIPTION_FILE).write_text(description.model_dump_json())


def _spec(config: dict[str, Any], weights: Weights) -> Any:
    """Returns the model as CTranslate2 describes one, with its weights in int8."""
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    _fill_embeddings(encoder, config, weights)
    for number, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"encoder.layer.{number}")
    spec = TransformerEncoderModelSpec(encoder)
    # The tokenizer gives ids, so the tokens need no real names.
    spec.register_vocabulary(list(map(str, range(len(encoder.embeddings[0].weight)))))
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


def _fill_embeddings(encoder: Any, config: dict[str, Any], weights: Weights) -> None:
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # RoBERTa counts positions from after its padding token.
    first_position = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    # A single text has only tokens of the first type.
    first_type = weights["embeddings.token_type_embeddings.weight"][0]
    encoder.position_encodings.encodings = positions + first_type
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")


def _fill_layer(layer: Any, weights: Weights, path: str) -> None:
    attention = layer.self_attention
    projections = [f"{path}.attention.self.{name}" for name in ("query", "key", "value")]
    _fill_linear(attention.linear[0], weights, *projections)
    _fill_linear(attention.linear[1], weights, f"{path}.attention.output.dense")
    _fill_norm(attention.layer_norm, weights, f"{path}.attention.output.LayerNorm")
    _fill_linear(layer.ffn.linear_0, weights, f"{path}.intermediate.dense")
    _fill_linear(layer.ffn.linear_1, weights, f"{path}.output.dense")
    _fill_norm(layer.ffn.layer_norm, weights, f"{path}.output.LayerNorm")


def _fill_linear(linear: Any, weights: Weights, *paths: str) -> None:
    linear.weight = np.concatenate([weights[f"{path}.weight"] for path in paths])
    linear.bias = np.concatenate([weights[f"{path}.bias"] for path in paths])


def _fill_norm(norm: Any, weights: Weights, path: str) -> None:
    norm.gamma, norm.beta = weights[f"{path}.weight"], weights[f"{path}.bias"]


def _listed_languages(model_card: Path) -> frozenset[str]:
    """Returns the languages on the model's card, as Starling's codes without regions."""
    metadata = (metadata_load(model_card) if model_card.exists() else None) or {}
    tags: list[str | bool] = []
    for field in ("language", "language_bcp47"):
        value = metadata.get(field, [])
        tags += value if isinstance(value, list) else [value]
    listed = set()
    for tag in tags:
        code = "no" if tag is False else str(tag)  # YAML reads Norwegian's code as false
        with suppress(StarlingError):  # not a language, such as "multilingual"
            listed.add(languages.base(languages.parse(code)))
    return frozenset(listed)


def _baseline(encoder: Encoder) -> float:
    vectors = np.array([embedding.sentence for embedding in encoder.embed(_UNRELATED_SENTENCES)])
    each_pair = np.triu_indices(len(vectors), 1)
    return float((vectors @ vectors.T)[each_pair].mean())


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def main(folder: Path, model: str) -> None:
    is_local = Path(model).is_dir()
    convert(Path(model).joinpath if is_local else partial(hub.fetch, model, folder.parent), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
