"""Runs a program that downloads a model and converts it for CTranslate2."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from bot.models.installation import install, scratch_folder
from bot.models.progress import ReportBytes


async def run(module: str, destination: Path, report: ReportBytes, *arguments: str) -> None:
    """Runs `python -m module FOLDER arguments…`, and installs the folder that it makes.

    Each line of its output has the bytes downloaded so far and the bytes expected. It is a
    process of its own, so that it can be stopped at once and gives back its memory.
    """
    with scratch_folder(destination.parent) as scratch:
        converted = scratch / "model"
        command = [sys.executable, "-P", "-m", module, str(converted), *arguments]
        process = await asyncio.create_subprocess_exec(
            *command,
            env={"HF_XET_CACHE": str(scratch / "xet"), **os.environ},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdout
        try:
            async for line in process.stdout:
                done, total = map(int, line.split())
                report(done, total or None)
            if status := await process.wait():
                raise subprocess.CalledProcessError(status, module)
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        install(converted, destination)
