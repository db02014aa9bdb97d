"""Every table of docs/performance.md. It takes about an hour, and needs a quiet machine.

python -m benchmarks [SEED]
"""

import subprocess
import sys

seed = ["--seed", *(sys.argv[1:] or ["1"])]
PARTS = [
    ["models", "speed", *seed],
    ["models", "growth", *seed],
    ["first_fit"],
    ["waits"],
    ["grading", "speed", *seed],
    ["grading", "marks", *seed],
    ["grading", "growth", *seed],
]

failed = False
for module, *arguments in PARTS:
    print(f"\n# {' '.join([module, *arguments])}\n", flush=True)
    failed |= bool(subprocess.call([sys.executable, "-m", f"benchmarks.{module}", *arguments]))
sys.exit(failed)
