"""Printing Greek letters and ticks where they may not exist, as in a pipe on Windows."""

import sys


class Printable:
    """``print`` shows its repr, with a question mark for what the output's encoding lacks."""

    def __str__(self) -> str:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return repr(self).encode(encoding, "replace").decode(encoding)
