"""The `regpat` command."""

import os
import signal
import sys

from regpat import _native


def main() -> None:
    """Run the command, in a process that behaves as the Rust binary's does."""
    # Python's handler would only note the signal until the command ends. An ignored one stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Otherwise the next file to be opened would take the number of a closed stream.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    sys.exit(_native.command(["regpat", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
