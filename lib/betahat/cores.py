"""How many processes can work at once."""

import os
import sys


def usable_cores() -> int:
    """Those that this process may use, which a container or a hub often limits."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
