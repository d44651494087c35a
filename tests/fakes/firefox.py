"""Firefox Translations models built on the spot, and a loopback registry that serves them."""

import asyncio
import gzip
import hashlib

from aiohttp import web

from tests.fakes import marian

_KEYS = {"model": "model", "vocab": "vocab", "srcvocab": "srcVocab", "trgvocab": "trgVocab"}


def build(source, target, dictionary, *, split=False, tokens=None, without=None):
    """Returns a model's files by Mozilla's names. It translates the dictionary's words.

    With `split`, each language has its own vocabulary. `tokens` has further replacements.
    """
    languages = source + target
    replacements = dict(tokens or {})
    if split:
        vocabulary = marian.vocabulary(dictionary)
        files = {
            f"srcvocab.{languages}.spm": vocabulary,
            f"trgvocab.{languages}.spm": marian.vocabulary(dictionary.values()),
        }
    else:
        vocabulary = marian.vocabulary([*dictionary, *dictionary.values()])
        files = {f"vocab.{languages}.spm": vocabulary}
        replacements |= {f"▁{word}": f"▁{other}" for word, other in dictionary.items()}
    model = marian.model(vocabulary, replacements, without)
    return files | {f"model.{languages}.intgemm.alphas.bin": model}


class FakeRegistry:
    """A loopback server with `models.json`, and the gzipped files that it lists."""

    def __init__(self):
        self.models = {}  # the entries of each direction
        self.files = {}  # by path
        self.requests = []
        self.is_up = True
        self.may_answer = asyncio.Event()  # clear it to make the server silent
        self.may_answer.set()

    async def __aenter__(self):
        server = web.Server(self._handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._root = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self._root}/db/models.json"
        return self

    async def __aexit__(self, *error):
        await self._runner.cleanup()

    def add(self, source, target, dictionary, architecture="base", status="Release", **options):
        """Builds and lists a model, and returns its entry. `options` go to `build`."""
        entries = self.models.setdefault(f"{source}-{target}", [])
        folder = f"models/{source}-{target}/run_{len(entries)}/exported"
        files = {"lexicalShortlist": {"path": f"{folder}/lex.50.50.s2t.bin.gz"}}
        for name, content in build(source, target, dictionary, **options).items():
            key = _KEYS[name.split(".")[0]]
            files[key] = {"path": f"{folder}/{name}.gz"}
            self.files[files[key]["path"]] = gzip.compress(content, compresslevel=1)
            if key == "model":
                files[key]["uncompressedSize"] = len(content)
                files[key]["uncompressedHash"] = hashlib.sha256(content).hexdigest()
        entry = {
            "sourceLanguage": source,
            "targetLanguage": target,
            "architecture": architecture,
            "releaseStatus": status,
            "files": files,
        }
        entries.append(entry)
        return entry

    async def _handle(self, request):
        path = request.path.removeprefix("/")
        self.requests.append(path)
        await self.may_answer.wait()
        if not self.is_up:
            return web.Response(status=503)
        if path == "db/models.json":
            return web.json_response({"baseUrl": self._root, "models": self.models})
        if path not in self.files:
            return web.Response(status=404)
        return web.Response(body=self.files[path])
