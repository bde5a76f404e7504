"""The `cardlab` command, which here also knows `py:` agents."""

import signal
import sys

from ._native import run_command


def main() -> None:
    # The command handles Ctrl-C itself, and passes it on by dying of it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # As for an outside bot, what an agent prints stays out of the command's own output.
    sys.stdout = sys.stderr
    sys.exit(run_command(["cardlab", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
