"""Converts a tiny BERT with random weights, saved as sentence-transformers saves a model."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from bot.checks.meaning import conversion
from bot.checks.meaning.encoder import Encoder

WIDTH = 16
CONFIG = {
    "model_type": "bert",
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "layer_norm_eps": 1e-12,
}
LINEAR_LAYERS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


def random_weights():
    shapes = {
        f"embeddings.{kind}_embeddings.weight": (128, WIDTH)
        for kind in ("word", "position", "token_type")
    }
    for name in LINEAR_LAYERS:
        shapes[f"encoder.layer.0.{name}.weight"] = (WIDTH, WIDTH)
        shapes[f"encoder.layer.0.{name}.bias"] = (WIDTH,)
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes[f"{name}.LayerNorm.weight"] = shapes[f"{name}.LayerNorm.bias"] = (WIDTH,)
    chance = np.random.default_rng(0)
    return {name: chance.random(shape, np.float32) for name, shape in shapes.items()}


@pytest.fixture
def converted(tmp_path):
    """Converts a local folder with this pooling and model card, and returns its description."""
    source = tmp_path / "my model"
    (source / "1_Pooling").mkdir(parents=True)
    modules = [{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]
    (source / "modules.json").write_text(json.dumps(modules))
    (source / "config.json").write_text(json.dumps(CONFIG))
    save_file(random_weights(), source / "model.safetensors")
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(source / "tokenizer.json"))

    def convert(pooling=None, card=None):
        (source / "1_Pooling/config.json").write_text(json.dumps(pooling or {}))
        if card:
            (source / "README.md").write_text(f"---\n{card}\n---\n")
        conversion.main(tmp_path / "converted", str(source))
        return Encoder(tmp_path / "converted").description

    return convert


@pytest.mark.parametrize(
    ("saved", "pooling"),
    [
        ({"pooling_mode_cls_token": True}, "first token"),
        ({"pooling_mode": "cls"}, "first token"),
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, "mean"),
        ({"pooling_mode": "mean"}, "mean"),
    ],
)
def test_pooling_is_read_in_the_old_and_the_new_format(converted, saved, pooling):
    assert converted(pooling=saved).pooling == pooling


@pytest.mark.parametrize(
    ("card", "languages"),
    [
        ("language: [multilingual, no, tl, deu]\nlanguage_bcp47: [zh-cn]", "nb fil de zh"),
        ("language: en", "en"),
        ("license: mit", ""),
        (None, ""),
    ],
)
def test_the_cards_languages_get_starlings_codes(converted, card, languages):
    assert converted(card=card).languages == set(languages.split())
