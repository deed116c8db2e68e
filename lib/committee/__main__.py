"""``python -m committee`` is the ``committee`` command."""

import sys

from committee.cli import main

if __name__ == "__main__":
    sys.exit(main())
