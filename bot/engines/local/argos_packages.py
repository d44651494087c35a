"""Finds Argos packages on disk and in the index, and downloads and unpacks them."""

import asyncio
import json
import logging
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx

from bot.engines.base import Resources
from bot.engines.faults import Cause, Fault
from bot.engines.local.downloads import fetch_json, is_allowed_link, save_download
from bot.engines.local.routes import Direction

MAX_BYTES = 2**30  # of a download, and of what it unpacks to
METADATA_FILE = "metadata.json"
SENTENCEPIECE_FILE = "sentencepiece.model"
BPE_FILE = "bpe.model"

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}")
_NEEDED_FILE = re.compile(r"metadata\.json|(sentencepiece|bpe)\.model|model/\w[\w.-]*")
_HEADERS = {"User-Agent": "ArgosTranslate"}  # the library's own, in case a host requires it

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ArgosPackage:
    """One direction's model: unpacked in `folder`, or still in an `archive` or behind `links`."""

    direction: Direction
    folder: Path
    archive: Path | None = None
    links: tuple[str, ...] = ()  # mirrors of one archive


def find_on_disk(folder: Path, install_folder: Path) -> dict[Direction, ArgosPackage]:
    """Returns a folder's packages. Archives among them will be unpacked in `install_folder`."""
    packages = {}
    for path in sorted(folder.glob("[!.]*")):
        try:
            if package := _read_package(path, install_folder):
                packages[package.direction] = package
        except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
            log.warning("Skipping %s: it is not a readable Argos package.", path)
    return packages


async def fetch_index(
    resources: Resources, url: str, install_folder: Path
) -> dict[Direction, ArgosPackage]:
    """Returns the packages that the index offers for download."""
    entries = await fetch_json(resources.http, url, _HEADERS)
    packages = {}
    for entry in entries:
        links = tuple(link for link in entry.get("links", ()) if is_allowed_link(link, url))
        direction = Direction(entry.get("from_code") or "", entry.get("to_code") or "")
        if links and all(_LANGUAGE_CODE.fullmatch(code) for code in direction):
            packages[direction] = ArgosPackage(
                direction, install_folder / direction.name, links=links
            )
    return packages


async def unpack(resources: Resources, package: ArgosPackage, folder: Path) -> None:
    """Unpacks the package into a new folder, after downloading its archive if needed."""
    archive = package.archive
    if archive is None:
        archive = folder.with_suffix(".zip")
        await _download(resources, package, archive)
    await asyncio.to_thread(_extract, archive, package.direction, folder)


def _read_package(path: Path, install_folder: Path) -> ArgosPackage | None:
    """Returns the package in an archive or a folder, or None if the path is something else."""
    if path.suffix in (".argosmodel", ".zip"):
        with zipfile.ZipFile(path) as archive:
            metadata = archive.read(_needed_members(archive)[METADATA_FILE])
        # The time is in the name so that a replaced archive is unpacked again.
        folder = install_folder / "unpacked" / f"{path.stem}-{path.stat().st_mtime_ns}"
        return ArgosPackage(_parse_direction(metadata), folder, archive=path)
    if (path / METADATA_FILE).exists():
        return ArgosPackage(_parse_direction((path / METADATA_FILE).read_bytes()), path)
    return None


async def _download(resources: Resources, package: ArgosPackage, path: Path) -> None:
    """Saves the package's archive from the first of its mirrors that works."""
    source, target = package.direction
    with resources.progress.track(f"argos {source}→{target}") as report:
        for link in package.links:
            try:
                async with resources.http.stream(link, _HEADERS) as response:
                    await save_download(response, path, MAX_BYTES, report)
                return
            except httpx.HTTPError:
                continue
    raise Fault(Cause.DOWNLOAD)


def _extract(path: Path, direction: Direction, folder: Path) -> None:
    """Writes only plain files with expected names, so an archive can't choose where they go."""
    with zipfile.ZipFile(path) as archive:
        members = _needed_members(archive)
        size = sum(member.file_size for member in members.values())
        has_model = "model/model.bin" in members
        has_tokeniser = SENTENCEPIECE_FILE in members or BPE_FILE in members
        if size > MAX_BYTES or not has_model or not has_tokeniser:
            raise Fault(Cause.DOWNLOAD)
        if _parse_direction(archive.read(members[METADATA_FILE])) != direction:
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


def _parse_direction(metadata: bytes) -> Direction:
    fields = json.loads(metadata)
    return Direction(str(fields["from_code"]), str(fields["to_code"]))
