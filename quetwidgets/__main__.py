"""`python -m quetwidgets` is the `quetwidgets` command."""

import sys

from quetwidgets.cli import main

if __name__ == "__main__":
    sys.exit(main())
