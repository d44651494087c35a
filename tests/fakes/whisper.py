"""Converts the real openai/whisper-tiny for CTranslate2, and synthesises speech to transcribe."""

import json
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import av
from ctranslate2.converters.transformers import WhisperLoader
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer


class Module:
    """Imitates a PyTorch module, so that CTranslate2's converter runs without PyTorch."""

    bias = None

    def __init__(self, tensors):
        for name in {key.partition(".")[0] for key in tensors}:
            prefix = f"{name}."
            inside = {
                key.removeprefix(prefix): tensor
                for key, tensor in tensors.items()
                if key.startswith(prefix)
            }
            setattr(self, name, Module(inside) if inside else tensors[name])

    def __iter__(self):
        return (getattr(self, str(layer)) for layer in range(len(vars(self))))


class Loader(WhisperLoader):
    """CTranslate2's Whisper converter, without its check for PyTorch's layer classes."""

    def set_linear(self, spec, module):
        spec.weight = module.weight
        if module.bias is not None:
            spec.bias = module.bias


def convert(folder):
    """Writes the converted model and its tokeniser into the folder."""
    source = Path(snapshot_download("openai/whisper-tiny"))
    model = Module(load_file(source / "model.safetensors"))
    loader = Loader()
    for name in ("config", "generation_config"):
        setattr(model, name, SimpleNamespace(**json.loads((source / f"{name}.json").read_bytes())))
    model.proj_out = model.model.decoder.embed_tokens
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec = loader.get_model_spec(model)
    loader.set_config(spec.config, model, tokenizer)
    loader.set_vocabulary(spec, loader.get_vocabulary(model, tokenizer))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    shutil.copy(source / "tokenizer.json", folder)


def voice_note(text):
    """Returns the spoken text as Opus in Ogg, the format that Telegram's apps record."""
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", text]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    note = BytesIO()
    with av.open(BytesIO(wave)) as spoken, av.open(note, "w", "ogg") as packed:
        stream = packed.add_stream("libopus", 48_000)
        for frame in [*spoken.decode(audio=0), None]:
            packed.mux(stream.encode(frame))
    return note.getvalue()


if __name__ == "__main__":
    convert(sys.argv[1])
