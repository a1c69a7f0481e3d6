"""The `sweep` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler only sets a flag, which nothing reads while Rust runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `sweep submit` writes the program's path into its scripts.
    program = "sweep" if sys.argv[0].endswith("__main__.py") else sys.argv[0]
    return _native.main([program, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
