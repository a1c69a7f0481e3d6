"""The progress bar of a long call: in a terminal, in a notebook, and nowhere else."""

import shutil
import sys
from datetime import timedelta
from typing import Any

_SECONDS_A_FRAME = 0.2
_WIDTH = 30


class Bar:
    """Rust makes one once a call has taken a second."""

    def __init__(self) -> None:
        ipython = sys.modules.get("IPython")
        self._in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
        self._in_terminal = hasattr(sys.stderr, "isatty") and sys.stderr.isatty()
        self._display: Any = None
        self._length = 0
        self._shown_at = 0.0
        self._round: int | None = None
        self._round_began = 0.0

    def show(self, done: int, total: int, round: int, seconds: float) -> None:
        """`total` is 0 for work of unknown length, and `round` for work without rounds."""
        if self._round not in (None, round):
            self._round_began = seconds
        self._round = round
        if seconds < self._shown_at + _SECONDS_A_FRAME:
            return
        self._shown_at = seconds
        words = f"{_clock(seconds)} so far"
        share = done / total if total else None
        if share:
            words += f", {_clock((seconds - self._round_began) * (1 - share) / share)} left"
        if share is not None:
            words = f"{f'round {round}, ' if round else ''}{share:.0%}  {words}"
        self._draw(share, words)

    def clear(self) -> None:
        if self._display is not None:
            self._display.update({"text/plain": "", "text/html": ""}, raw=True)
        elif self._length:
            print(f"\r{' ' * self._length}\r", end="", file=sys.stderr, flush=True)

    def _draw(self, share: float | None, words: str) -> None:
        filled = int(_WIDTH * (share or 0))
        line = words if share is None else f"[{'#' * filled:-<{_WIDTH}}] {words}"
        if self._in_notebook:
            value = "" if share is None else f' value="{share:.4f}"'
            forms = {"text/plain": line, "text/html": f"<progress{value}></progress> {words}"}
            if self._display is None:
                display = sys.modules["IPython"].display.display
                self._display = display(forms, raw=True, display_id=True)
            else:
                self._display.update(forms, raw=True)
        elif self._in_terminal:
            line = line[: shutil.get_terminal_size().columns - 1].ljust(self._length)
            self._length = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(min(seconds, 1e10)))).removeprefix("0:")
