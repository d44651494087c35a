"""Finds Firefox Translations models on disk and in Mozilla's registry, and downloads them."""

import asyncio
import gzip
import hashlib
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from pydantic.alias_generators import to_camel

from bot.engines.base import Resources
from bot.engines.faults import Cause, Fault
from bot.engines.local.downloads import fetch_json, is_allowed_link, save_download
from bot.engines.local.firefox_model import ModelFiles
from bot.engines.local.routes import Direction

MAX_BYTES = 2**28  # of a file, gzipped or not
ARCHITECTURES = ("tiny", "base-memory", "base")  # from the worst to the best

_CODE = r"[a-z]{2,3}(?:_[a-z]{4})?"  # de, zh_hant
_FOLDER_NAME = re.compile(rf"({_CODE})-({_CODE})")
# Mozilla's file names run the codes together: model.ende.intgemm.alphas.bin.
_MODEL_NAME = re.compile(r"model\.([a-z]{2}(?:_[a-z]{4})?)([a-z]{2}(?:_[a-z]{4})?)\..+")

log = logging.getLogger(__name__)


class _ListedFile(BaseModel, alias_generator=to_camel):
    """A gzipped file in the registry. Only a model's file has a size and a SHA-256."""

    path: str
    uncompressed_size: int | None = None
    uncompressed_hash: str | None = None


class _Entry(BaseModel, alias_generator=to_camel):
    """A released model in the registry."""

    source_language: str = Field(pattern=f"^{_CODE}$")
    target_language: str = Field(pattern=f"^{_CODE}$")
    architecture: str
    release_status: str = Field(pattern="^Release")
    files: dict[str, _ListedFile | None]


@dataclass(frozen=True, slots=True)
class FirefoxPackage:
    """One direction's model. If it is not on disk yet, `downloads` has its files by name."""

    direction: Direction
    files: ModelFiles
    base_url: str = ""
    downloads: dict[str, _ListedFile] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.files.model.parent


def find_on_disk(folder: Path) -> dict[Direction, FirefoxPackage]:
    """Returns the models at any depth below a folder."""
    packages = {}
    for model in _files(folder, "**/model.*", ".bin"):
        folder_names = model.relative_to(folder).parent.parts
        if any(name.startswith(".") for name in folder_names):  # as an unfinished download is
            continue
        direction = _direction_from_names(folder_names, model.name)
        source_vocabulary = _find_vocabulary(model, "srcvocab") or _find_vocabulary(model, "vocab")
        target_vocabulary = _find_vocabulary(model, "trgvocab") or _find_vocabulary(model, "vocab")
        if direction and source_vocabulary and target_vocabulary:
            files = ModelFiles(model, source_vocabulary, target_vocabulary)
            packages[direction] = FirefoxPackage(direction, files)
        else:
            log.warning("Skipping %s: it has no vocabulary, or no languages in its path.", model)
    return packages


async def fetch_index(
    resources: Resources, url: str, install_folder: Path
) -> dict[Direction, FirefoxPackage]:
    """Returns the registry's best released model for each direction."""
    registry = await fetch_json(resources.http, url)
    base_url = registry["baseUrl"].rstrip("/")
    if not is_allowed_link(base_url, url):
        raise Fault(Cause.DOWNLOAD)
    entries = []
    for listed in registry["models"].values():
        for fields in listed:
            with suppress(ValidationError):  # not released, or of a kind that is unknown here
                entries.append(_Entry.model_validate(fields))
    packages = {}
    for entry in sorted(entries, key=_quality):  # a better one replaces a worse one
        if package := _listed_package(entry, base_url, install_folder):
            packages[package.direction] = package
    return packages


async def unpack(resources: Resources, package: FirefoxPackage, folder: Path) -> None:
    """Downloads, decompresses and verifies the package's files, into a new folder."""
    folder.mkdir()
    compressed = folder.with_suffix(".gz")
    source, target = package.direction
    with resources.progress.track(f"firefox {source}→{target}") as report:
        for name, listed in package.downloads.items():
            async with resources.http.stream(f"{package.base_url}/{listed.path}") as response:
                await save_download(response, compressed, MAX_BYTES, report)
            await asyncio.to_thread(_decompress, compressed, listed, folder / name)


def _files(folder: Path, pattern: str, suffix: str) -> list[Path]:
    """Returns the matching files that have the suffix, gzipped or not."""
    suffixes = (suffix, f"{suffix}.gz")
    return sorted(path for path in folder.glob(pattern) if path.name.endswith(suffixes))


def _direction_from_names(folder_names: tuple[str, ...], model_name: str) -> Direction | None:
    """Returns the languages in a folder's name, such as `en-de`, or else in the file's."""
    matches = [*map(_FOLDER_NAME.fullmatch, reversed(folder_names)), _MODEL_NAME.match(model_name)]
    for match in matches:
        if match:
            return Direction(*match.groups())
    return None


def _find_vocabulary(model: Path, kind: str) -> Path | None:
    """Returns the vocabulary beside a model. Among several models' files, the names must match."""
    vocabularies = _files(model.parent, f"{kind}.*", ".spm")
    if len(_files(model.parent, "model.*", ".bin")) > 1:
        languages = model.name.split(".")[1]
        vocabularies = [path for path in vocabularies if path.name.split(".")[1] == languages]
    return vocabularies[0] if vocabularies else None


def _quality(entry: _Entry) -> int:
    return ARCHITECTURES.index(entry.architecture) if entry.architecture in ARCHITECTURES else -1


def _listed_package(entry: _Entry, base_url: str, install_folder: Path) -> FirefoxPackage | None:
    """Returns the entry's package, or None if it lacks a file or its model's checksum."""
    model = entry.files.get("model")
    if not model or not model.uncompressed_hash:
        return None
    direction = Direction(entry.source_language, entry.target_language)
    folder = install_folder / direction.name
    # The names on disk are fixed, so the registry can't choose where a file goes.
    source, target = entry.files.get("srcVocab"), entry.files.get("trgVocab")
    if source and target:
        downloads = {"model.bin": model, "srcvocab.spm": source, "trgvocab.spm": target}
        files = ModelFiles(folder / "model.bin", folder / "srcvocab.spm", folder / "trgvocab.spm")
    elif shared := entry.files.get("vocab"):
        downloads = {"model.bin": model, "vocab.spm": shared}
        files = ModelFiles(folder / "model.bin", folder / "vocab.spm", folder / "vocab.spm")
    else:
        return None
    return FirefoxPackage(direction, files, base_url, downloads)


def _decompress(compressed: Path, listed: _ListedFile, destination: Path) -> None:
    """Writes the file's content. Raises a Fault unless it is what the registry describes."""
    try:
        with gzip.open(compressed) as file:
            content = file.read(MAX_BYTES + 1)
    except gzip.BadGzipFile:  # an OSError, but no fault of the disk
        raise Fault(Cause.DOWNLOAD) from None
    has_size = listed.uncompressed_size in (None, len(content))
    has_hash = listed.uncompressed_hash in (None, hashlib.sha256(content).hexdigest())
    if not 0 < len(content) <= MAX_BYTES or not has_size or not has_hash:
        raise Fault(Cause.DOWNLOAD)
    destination.write_bytes(content)
