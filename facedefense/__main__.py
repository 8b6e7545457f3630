"""`python -m facedefense`, which is also how `accelerate launch -m facedefense` starts it."""

import sys

from .cli import main

if __name__ == "__main__":
    sys.exit(main())
