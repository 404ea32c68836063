"""The `starquake` command, which is the program that lies in this package."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "bin" / "starquake"
    os.execv(program, ["starquake", *sys.argv[1:]])


if __name__ == "__main__":
    main()
