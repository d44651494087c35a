"""Shows the progress of model downloads."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

ReportBytes = Callable[[int, int | None], None]  # takes the bytes so far, and the total if known

log = logging.getLogger(__name__)


class DownloadProgress:
    """Draws a bar for each download on standard error or, without `show_bars`, logs one line."""

    def __init__(self, *, show_bars: bool) -> None:
        self._show_bars = show_bars

    @contextmanager
    def track(self, label: str) -> Iterator[ReportBytes]:
        """Announces a download, and yields the function that reports its progress."""
        if not self._show_bars:
            log.info("Downloading %s", label)
            yield lambda done, total: None
            return
        bars = self._bars
        bar = bars.add_task(f"Downloading {label}", total=None)
        bars.start()
        try:
            yield lambda done, total: bars.update(bar, completed=done, total=total)
        finally:
            if len(bars.tasks) == 1:
                bars.stop()
            bars.remove_task(bar)

    @cached_property
    def _bars(self) -> "Progress":
        # Imported here because most runs download nothing.
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        return Progress(
            *Progress.get_default_columns(),
            DownloadColumn(),
            console=Console(stderr=True),
            redirect_stdout=False,
        )
