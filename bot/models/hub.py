"""Fetches files from Hugging Face for a converter, which `converters.run` has started."""

from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]


class _PrintedProgress(tqdm):
    """A progress bar that prints its two numbers for the parent process."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options["disable"] = False
        super().__init__(*arguments, **options)  # type: ignore[no-untyped-call]

    def display(self, *arguments: Any, **options: Any) -> None:
        print(int(self.n), int(self.total or 0), flush=True)


def fetch(repository: str, scratch: Path, name: str) -> Path:
    """Returns the file in Hugging Face's cache, or else downloads it to the scratch folder.

    It is not added to that cache, since it is needed only once.
    """
    cached = try_to_load_from_cache(repository, name)
    if isinstance(cached, str):
        return Path(cached)
    return Path(hf_hub_download(repository, name, local_dir=scratch, tqdm_class=_PrintedProgress))
