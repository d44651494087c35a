"""Builds a model in Marian's binary format, as Firefox Translations publishes them.

Its int8 weights are set, not trained, so that it translates token by token: cross-attention looks
at the same position, and its output matrix is the dictionary. Other tokens are copied.
"""

import io
import math
import string
import struct

import numpy as np
import sentencepiece

CHARACTERS = string.ascii_letters + string.digits + string.punctuation + "äöüéß"
WIDTH = 256
# The positional encoding is sines and then cosines, each from the fastest to the slowest.
# Attention compares the fast ones, and each token owns one of the other dimensions.
FAST = [*range(48), *range(WIDTH // 2, WIDTH // 2 + 48)]
ALWAYS_ZERO = WIDTH // 2 - 1
TOKEN_DIMENSIONS = [n for n in range(WIDTH) if n not in FAST and n != ALWAYS_ZERO]
# Values stay well inside int8, since some processors saturate when they add two products.
MAX_WEIGHT = 60
INPUT_SCALE = 7
ALIGNMENT = 256
TYPE_TEXT, TYPE_FLOAT32, TYPE_INT8 = 0x101, 0x404, 0x4101

CONFIGURATION = f"""
dim-emb: {WIDTH}
enc-depth: 0
dec-depth: 1
transformer-heads: 1
transformer-dim-ffn: {WIDTH}
"""


def vocabulary(words):
    """Returns a SentencePiece model whose tokens are the words, in order, and single characters."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([CHARACTERS]),
        model_writer=model,
        model_type="char",
        character_coverage=1,
        user_defined_symbols=[f"▁{word}" for word in words],
        minloglevel=2,
    )
    return model.getvalue()


def model(vocabulary, replacements, without=None):
    """Returns a model that replaces tokens with others. `without` names a tensor to leave out."""
    pieces = sentencepiece.SentencePieceProcessor(model_proto=vocabulary)
    size = pieces.vocab_size()
    one_hot = np.eye(WIDTH)[TOKEN_DIMENSIONS[:size]]
    outputs = list(range(size))
    for token, replacement in replacements.items():
        outputs[pieces.piece_to_id(token)] = pieces.piece_to_id(replacement)
    positions = np.diag(np.isin(range(WIDTH), FAST)).astype(float)
    queries = positions.copy()
    queries[FAST, ALWAYS_ZERO] = -1  # undoes the shift of the layer normalisation before it
    zeros = np.zeros((WIDTH, WIDTH))
    matrices = {  # a row for each output
        "context_Wq": queries * 10,
        "context_Wk": positions * 10,
        "context_Wv": one_hot.T @ one_hot,
        "context_Wo": one_hot[outputs].T @ one_hot * 100,
        **dict.fromkeys(["rnn_W", "rnn_Wf", "ffn_W1", "ffn_W2"], zeros),
    }

    tensors = {
        "special:model.yml": (TYPE_TEXT, [len(CONFIGURATION)], CONFIGURATION.encode()),
        "Wemb": _int8(one_hot * 8 / math.sqrt(WIDTH)),
        "none_QuantMultA": _floats([INPUT_SCALE]),
    }
    for name, matrix in matrices.items():
        name = f"decoder_l1_{name}"
        tensors[name] = _int8(matrix)
        tensors[f"{name}_QuantMultA"] = _floats([INPUT_SCALE])
        if not name.endswith("_W"):
            tensors[name.replace("_W", "_b")] = _floats(np.zeros(WIDTH))
    for name in ("rnn_ffn", "context_Wo", "ffn_ffn"):
        tensors[f"decoder_l1_{name}_ln_scale"] = _floats(np.ones(WIDTH))
        tensors[f"decoder_l1_{name}_ln_bias"] = _floats(np.zeros(WIDTH))
    tensors.pop(without, None)
    return _serialise(tensors)


def _floats(values):
    return TYPE_FLOAT32, [1, len(values)], np.array(values, "<f4").tobytes()


def _int8(matrix):
    scale = MAX_WEIGHT / (np.abs(matrix).max() or 1)
    weights = np.round(matrix * scale).astype("int8")
    return TYPE_INT8, matrix.shape, weights.tobytes() + struct.pack("<f", scale)


def _serialise(tensors):
    """Returns the file: a version and a count, then all headers, names, shapes and values."""
    headers = names = shapes = values = b""
    for name, (kind, shape, content) in tensors.items():
        content += bytes(-len(content) % ALIGNMENT)
        headers += struct.pack("<4Q", len(name) + 1, kind, len(shape), len(content))
        names += name.encode() + b"\0"
        shapes += np.array(shape, "<i4").tobytes()
        values += content
    start = struct.pack("<2Q", 1, len(tensors)) + headers + names + shapes
    padding = -(len(start) + 8) % ALIGNMENT
    return start + struct.pack("<Q", padding) + bytes(padding) + values
