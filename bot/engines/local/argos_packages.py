"""Finds Argos packages on disk and in the index, and downloads and unpacks them."""

import asyncio
import json
import logging
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import httpx

from bot.engines.base import Resources
from bot.engines.faults import Cause, Fault
from bot.engines.local.downloads import save_download
from bot.models.installation import install, scratch_folder

MAX_BYTES = 2**30  # of a download, and of what it unpacks to
METADATA_FILE = "metadata.json"
SENTENCEPIECE_FILE = "sentencepiece.model"
BPE_FILE = "bpe.model"

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}")
_NEEDED_FILE = re.compile(r"metadata\.json|(sentencepiece|bpe)\.model|model/\w[\w.-]*")
_HEADERS = {"User-Agent": "ArgosTranslate"}  # the library's own, in case a host requires it

log = logging.getLogger(__name__)


class ArgosPair(NamedTuple):
    """The languages of one package, in Argos's own codes."""

    source: str
    target: str

    @property
    def name(self) -> str:
        return f"{self.source}-{self.target}"


@dataclass(frozen=True, slots=True)
class Package:
    """A model for one pair: unpacked in `folder`, or still in an `archive` or behind `links`."""

    pair: ArgosPair
    folder: Path
    archive: Path | None = None
    links: tuple[str, ...] = ()  # mirrors of one archive


def find_on_disk(folder: Path, install_folder: Path) -> dict[ArgosPair, Package]:
    """Returns a folder's packages. Archives among them will be unpacked in `install_folder`."""
    packages = {}
    for path in sorted(folder.glob("[!.]*")):
        try:
            if package := _read_package(path, install_folder):
                packages[package.pair] = package
        except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
            log.warning("Skipping %s: it is not a readable Argos package.", path)
    return packages


async def fetch_index(
    resources: Resources, url: str, install_folder: Path
) -> dict[ArgosPair, Package]:
    """Returns the packages that the index offers for download."""
    async with resources.http.stream(url, _HEADERS) as response:
        response.raise_for_status()
        entries = json.loads(await response.aread())
    # The index has no checksums, so only TLS protects a download.
    schemes = ("https://",) if url.startswith("https://") else ("https://", "http://")
    packages = {}
    for entry in entries:
        links = tuple(link for link in entry.get("links", ()) if link.startswith(schemes))
        pair = ArgosPair(entry.get("from_code") or "", entry.get("to_code") or "")
        if links and all(_LANGUAGE_CODE.fullmatch(code) for code in pair):
            packages[pair] = Package(pair, install_folder / pair.name, links=links)
    return packages


async def install_package(resources: Resources, package: Package) -> None:
    """Downloads and unpacks the package if its folder is missing. A failure leaves no folder."""
    if package.folder.is_dir():
        return
    with scratch_folder(package.folder.parent) as scratch:
        unpacked = scratch / "package"
        try:
            archive = package.archive
            if archive is None:
                archive = scratch / "package.zip"
                await _download(resources, package, archive)
            await asyncio.to_thread(_unpack, archive, package.pair, unpacked)
        except OSError:
            raise Fault(Cause.STORAGE) from None
        install(unpacked, package.folder)


def _read_package(path: Path, install_folder: Path) -> Package | None:
    """Returns the package in an archive or a folder, or None if the path is something else."""
    if path.suffix in (".argosmodel", ".zip"):
        with zipfile.ZipFile(path) as archive:
            metadata = archive.read(_needed_members(archive)[METADATA_FILE])
        # The time is in the name so that a replaced archive is unpacked again.
        folder = install_folder / "unpacked" / f"{path.stem}-{path.stat().st_mtime_ns}"
        return Package(_parse_pair(metadata), folder, archive=path)
    if (path / METADATA_FILE).exists():
        return Package(_parse_pair((path / METADATA_FILE).read_bytes()), path)
    return None


async def _download(resources: Resources, package: Package, path: Path) -> None:
    """Saves the package's archive from the first of its mirrors that works."""
    with resources.progress.track(f"argos {package.pair.source}→{package.pair.target}") as report:
        for link in package.links:
            try:
                async with resources.http.stream(link, _HEADERS) as response:
                    await save_download(response, path, MAX_BYTES, report)
                return
            except httpx.HTTPError:
                continue
    raise Fault(Cause.DOWNLOAD)


def _unpack(path: Path, pair: ArgosPair, folder: Path) -> None:
    """Writes only plain files with expected names, so an archive can't choose where they go."""
    with zipfile.ZipFile(path) as archive:
        members = _needed_members(archive)
        size = sum(member.file_size for member in members.values())
        has_model = "model/model.bin" in members
        has_tokeniser = SENTENCEPIECE_FILE in members or BPE_FILE in members
        if size > MAX_BYTES or not has_model or not has_tokeniser:
            raise Fault(Cause.DOWNLOAD)
        if _parse_pair(archive.read(members[METADATA_FILE])) != pair:
            raise Fault(Cause.DOWNLOAD)
        (folder / "model").mkdir(parents=True)
        for name, member in members.items():
            with archive.open(member) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)


def _needed_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Returns the files that a model needs, by their path below the archive's top folder."""
    members = {}
    for member in archive.infolist():
        name = "/".join(PurePosixPath(member.filename).parts[1:])
        if _NEEDED_FILE.fullmatch(name) and not member.is_dir():
            members[name] = member
    return members


def _parse_pair(metadata: bytes) -> ArgosPair:
    fields = json.loads(metadata)
    return ArgosPair(str(fields["from_code"]), str(fields["to_code"]))
