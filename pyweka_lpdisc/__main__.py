import sys

from pyweka_lpdisc.cli import main

if __name__ == "__main__":
    sys.exit(main())
