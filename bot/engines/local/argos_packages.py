"""Argos packages: finding them on disk and in the index, downloading and unpacking them."""

import asyncio
import json
import logging
import re
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import httpx

from bot.engines.base import Context
from bot.engines.faults import Cause, Fault
from bot.engines.local.neural import install, workshop

MAX_BYTES = 2**30  # of a download, and of what it unpacks to
METADATA = "metadata.json"

Leg = tuple[str, str]  # from and to, in Argos's codes

_CODE = re.compile(r"[a-z]{2,3}")
_NEEDED = re.compile(r"metadata\.json|(sentencepiece|bpe)\.model|model/\w[\w.-]*")
_AS_THE_LIBRARY = {"User-Agent": "ArgosTranslate"}  # in case the host insists

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Package:
    folder: Path  # where it is, or will be once unpacked
    archive: Path | None = None
    links: tuple[str, ...] = ()


def on_disk(folder: Path, cache: Path) -> Iterator[tuple[Leg, Package]]:
    """The folder's unpacked packages and its archives, which will be unpacked in `cache`."""
    for path in sorted(folder.glob("[!.]*")):
        try:
            if path.suffix in (".argosmodel", ".zip"):
                with zipfile.ZipFile(path) as archive:
                    leg = _leg(json.loads(archive.read(_needed(archive)[METADATA])))
                # An archive that is replaced gets a new folder.
                unpacked = cache / "unpacked" / f"{path.stem}-{path.stat().st_mtime_ns}"
                yield leg, Package(unpacked, archive=path)
            elif (path / METADATA).exists():
                yield _leg(json.loads((path / METADATA).read_bytes())), Package(path)
        except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
            log.warning("Skipping %s: it is not a readable Argos package.", path)


async def in_index(context: Context, url: str, cache: Path) -> dict[Leg, Package]:
    response = await context.web.client.get(url, headers=_AS_THE_LIBRARY, follow_redirects=True)
    # No checksums are published, so TLS is all that vouches for a package.
    schemes = ("https://",) if url.startswith("https://") else ("https://", "http://")
    found = {}
    for entry in response.raise_for_status().json():
        links = tuple(link for link in entry.get("links", ()) if link.startswith(schemes))
        leg = (entry.get("from_code") or "", entry.get("to_code") or "")
        if links and all(map(_CODE.fullmatch, leg)):
            found[leg] = Package(cache / "-".join(leg), links=links)
    return found


async def obtain(context: Context, leg: Leg, package: Package) -> None:
    """Afterwards the package's folder is there and whole; after a failure it isn't there."""
    if package.folder.is_dir():
        return
    with workshop(package.folder.parent) as scratch:
        try:
            archive = package.archive or await _download(context, leg, package, scratch / "zip")
            await asyncio.to_thread(_unpack, archive, leg, scratch / "package")
        except OSError:
            raise Fault(Cause.STORAGE) from None
        install(scratch / "package", package.folder)


async def _download(context: Context, leg: Leg, package: Package, path: Path) -> Path:
    with context.fetcher.progress("argos {}→{}".format(*leg)) as report:
        for link in package.links:
            try:
                async with context.web.client.stream(
                    "GET", link, headers=_AS_THE_LIBRARY, follow_redirects=True
                ) as response:
                    total = int(response.raise_for_status().headers.get("Content-Length", 0))
                    with path.open("wb") as file:
                        async for chunk in response.aiter_bytes(2**18):
                            if max(total, file.tell()) > MAX_BYTES:
                                raise Fault(Cause.DOWNLOAD)
                            await asyncio.to_thread(file.write, chunk)
                            report(file.tell(), total or None)
                return path
            except httpx.HTTPError:
                continue  # the next link is a mirror
    raise Fault(Cause.DOWNLOAD)


def _unpack(path: Path, leg: Leg, folder: Path) -> None:
    """Writes only plain files with expected names, so an archive can't choose where they go."""
    with zipfile.ZipFile(path) as archive:
        members = _needed(archive)
        if (
            sum(member.file_size for member in members.values()) > MAX_BYTES
            or _leg(json.loads(archive.read(members[METADATA]))) != leg
            or "model/model.bin" not in members
            or not members.keys() & {"sentencepiece.model", "bpe.model"}
        ):
            raise Fault(Cause.DOWNLOAD)
        folder.mkdir()
        (folder / "model").mkdir()
        for name, member in members.items():
            with archive.open(member) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)


def _needed(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By their names below the top folder."""
    named = {"/".join(PurePosixPath(m.filename).parts[1:]): m for m in archive.infolist()}
    return {name: m for name, m in named.items() if _NEEDED.fullmatch(name) and not m.is_dir()}


def _leg(metadata: dict[str, Any]) -> Leg:
    return str(metadata["from_code"]), str(metadata["to_code"])
