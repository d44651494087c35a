"""Argos packages built on the spot, and a loopback server with their index.

The model in each is a real CTranslate2 transformer. Its weights are set, not trained, so that it
translates token by token: cross-attention looks at the same position, and the output layer is the
dictionary. Tokens that the dictionary lacks are copied.
"""

import asyncio
import io
import json
import math
import shutil
import string

import numpy as np
import sentencepiece
from aiohttp import web
from ctranslate2.specs import TransformerSpec

POSITIONS = 256
CHARACTERS = string.ascii_letters + string.digits + string.punctuation + "äöüéß"
PREFIX = ">>to<<"


def build(parent, source, target, dictionary, tokeniser="sentencepiece", prefixed=False):
    """Writes a package and returns its folder. `dictionary` has translations, best first."""
    folder = parent / f"translate-{source}_{target}-1_0"
    (folder / "model").mkdir(parents=True)
    metadata = {"from_code": source, "to_code": target, "package_version": "1.0"}
    if prefixed:
        metadata["target_prefix"] = PREFIX
    (folder / "metadata.json").write_text(json.dumps(metadata))
    if tokeniser == "bpe":
        tokens = _write_bpe(folder, dictionary)
        word_start = ""
    else:
        tokens = _write_sentencepiece(folder, dictionary)
        word_start = "▁"
    vocabulary = ["<unk>", "<s>", "</s>", PREFIX, *tokens]
    table = {}
    for word, translations in dictionary.items():
        table[word_start + word] = [word_start + translation for translation in translations]
        vocabulary += table[word_start + word]
    _write_model(folder / "model", list(dict.fromkeys(vocabulary)), table, shift=int(prefixed))
    return folder


def zipped(folder):
    """Returns the bytes of the package's archive."""
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    return (folder.parent / archive).read_bytes()


def _write_sentencepiece(folder, dictionary):
    """Writes a tokeniser whose tokens are the words and single characters, and returns those."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([CHARACTERS]),
        model_writer=model,
        model_type="char",
        character_coverage=1,
        user_defined_symbols=[f"▁{word}" for word in dictionary],
        minloglevel=2,
    )
    (folder / "sentencepiece.model").write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [pieces.id_to_piece(i) for i in range(pieces.vocab_size())]


def _write_bpe(folder, dictionary):
    """Writes merges that build each word from left to right, and returns all possible tokens."""
    merges = []
    for word in dictionary:
        symbols = [*word[:-1], word[-1] + "</w>"]
        merges += [(word[:end], symbols[end]) for end in range(1, len(word))]
    lines = ["#version: 0.2", *map(" ".join, merges)]
    (folder / "bpe.model").write_text("\n".join(lines) + "\n", encoding="utf-8")
    units = [*CHARACTERS, *((a + b).removesuffix("</w>") for a, b in merges)]
    return [unit + ending for unit in units for ending in ("", "@@")]


def _write_model(folder, vocabulary, table, shift):
    """Writes the transformer. `shift` is how many prefix tokens start its output."""
    size = len(vocabulary)
    # A vector is a one-hot token followed by a one-hot position, padded to a multiple of 16.
    width = math.ceil((size + POSITIONS) / 16) * 16
    tokens = np.diag(np.arange(width) < size).astype("float32")
    positions = np.eye(width, dtype="float32") - tokens
    zeros = np.zeros((width, width), "float32")

    spec = TransformerSpec.from_config(1, 1)
    encoding, decoding = spec.encoder.layer[0], spec.decoder.layer[0]
    spec.encoder.embeddings[0].weight = tokens[:size]
    spec.encoder.position_encodings.encodings = np.eye(POSITIONS, width, size, "float32")
    spec.decoder.embeddings.weight = zeros[:size]
    spec.decoder.position_encodings.encodings = np.eye(POSITIONS, width, size - shift, "float32")
    for stack, layer in ((spec.encoder, encoding), (spec.decoder, decoding)):
        stack.scale_embeddings = False
        layer.self_attention.linear[0].weight = np.vstack([zeros] * 3)
        layer.self_attention.linear[1].weight = zeros
        layer.ffn.linear_0.weight = zeros[:16]
        layer.ffn.linear_1.weight = zeros[:, :16].copy()
    cross = (positions * 10, np.vstack([positions, tokens]), tokens)
    for linear, weight in zip(decoding.attention.linear, cross, strict=True):
        linear.weight = weight
    for part in (
        spec.encoder,
        spec.decoder,
        decoding.attention,
        encoding.self_attention,
        encoding.ffn,
        decoding.self_attention,
        decoding.ffn,
    ):
        part.layer_norm.gamma = np.ones(width, "float32")
        part.layer_norm.beta = np.zeros(width, "float32")

    output = np.zeros((size, width), "float32")
    for column, token in enumerate(vocabulary):
        for rank, translation in enumerate(table.get(token, [token])):
            output[vocabulary.index(translation), column] = 1 - 0.05 * rank
    spec.decoder.projection.weight = output
    spec.config.add_source_eos = True
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


class FakeIndex:
    """A loopback server with an index of `archives`. Each package's first mirror is dead."""

    def __init__(self):
        self.archives = {}  # by (from, to)
        self.requests = []
        self.is_up = True
        self.may_send = asyncio.Event()  # clear it to hold the downloads
        self.may_send.set()

    async def __aenter__(self):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._root = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self._root}/index.json"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    async def _handle(self, request):
        self.requests.append(request.path)
        if not self.is_up or request.path == "/dead-mirror":
            return web.Response(status=503)
        if request.path == "/index.json":
            return web.json_response([self._entry(*pair) for pair in self.archives])
        await self.may_send.wait()
        return web.Response(body=self.archives[tuple(request.path[1:].split("_"))])

    def _entry(self, source, target):
        links = ["ipfs://Qm", f"{self._root}/dead-mirror", f"{self._root}/{source}_{target}"]
        return {"from_code": source, "to_code": target, "package_version": "1.0", "links": links}
