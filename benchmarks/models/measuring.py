"""CPU time and peak memory of a call, here or in R."""

import json
import subprocess
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np

from benchmarks.models.contest import InR
from benchmarks.models.problems import Problem

_BUDGET = 0.6  # Seconds of calls for one figure. A call that takes several times this runs once.
_IN_R = """
d <- as.data.frame(lapply(jsonlite::read_json("columns.json"), function(column) {{
  values <- readBin(column$file, "double", {rows})
  if (is.null(column$levels)) values else factor(unlist(column$levels)[values + 1])
}}))
f <- {formula}
suppressMessages({{ {setup} }})
work <- function() {{ {code} }}
once <- system.time(answer <- work())
seconds <- once[[1]] + once[[2]]
if (seconds < {budget}) {{
  calls <- ceiling({budget} / max(seconds, 0.002))
  all <- system.time(for (i in seq_len(calls)) work())
  seconds <- (all[[1]] + all[[2]]) / calls
}}
cat(jsonlite::toJSON(list(seconds, as.numeric(unlist(answer))), digits = NA))
"""


def numbers(answer: Any) -> np.ndarray:
    parts = answer if isinstance(answer, tuple) else (answer,)
    return np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in parts])


def timed(work: Callable[[], Any]) -> tuple[float, np.ndarray]:
    """The median CPU seconds of a call, and its answer. A first call counts only if it is long."""
    times: list[float] = []
    while not times or (sum(times[1:]) < _BUDGET and times[0] < 5 * _BUDGET):
        start = process_time()
        answer = work()
        times.append(process_time() - start)
    return median(times[1:] or times), numbers(answer)


def peak_bytes(work: Callable[[], Any]) -> int:
    """The most that a call holds at once in Python objects and arrays, beyond its input."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def timed_in_r(entry: InR, problem: Problem) -> tuple[float, np.ndarray] | None:
    """As :func:`timed`, less R's start and its reading of the data. None if it lacks a package."""
    with TemporaryDirectory() as folder:
        columns = {}
        for place, (name, values) in enumerate(problem.frame.items()):
            columns[name] = {"file": f"{place}.bin"}
            if values.dtype.kind not in "fiub":
                values, levels = values.factorize()
                columns[name]["levels"] = list(levels)
            np.asarray(values, dtype=float).tofile(Path(folder, f"{place}.bin"))
        Path(folder, "columns.json").write_text(json.dumps(columns))
        formula = f"as.formula({json.dumps(problem.formula)})" if problem.formula else "NULL"
        script = _IN_R.format(
            rows=len(problem.frame),
            formula=formula,
            setup=entry.setup,
            code=entry.code,
            budget=_BUDGET,
        )
        Path(folder, "time.R").write_text(script)
        done = subprocess.run(["Rscript", "time.R"], cwd=folder, capture_output=True, text=True)
    if "there is no package called" in done.stderr:
        return None
    if done.returncode:
        raise RuntimeError(f"{entry.name}: {done.stderr}")
    (seconds,), answer = json.loads(done.stdout.splitlines()[-1])
    return seconds, np.array(answer, dtype=float)
