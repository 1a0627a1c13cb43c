"""The `lpdisc` process."""

import gc
import sys


def run() -> int:
    # Looking for garbage among the modules, as they load and at exit, is a fifth of a short run.
    gc.set_threshold(200_000)
    from pyweka_lpdisc.cli import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
