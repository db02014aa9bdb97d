"""Time every model beside its fastest Python peer and R, and check that the answers agree.

    python -m benchmarks.models speed [NAME ...]
    python -m benchmarks.models growth [NAME ...]

Times are CPU time on one BLAS thread. A seed other than 0 draws new data and new sizes. The exit
status is 1 when answers disagree; a missed target is marked with "<".
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
# Set together on some shared machines, these hold OpenBLAS to an older processor's routines.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)

from benchmarks.models.tables import app  # noqa: E402

app.info.help = __doc__
app()
