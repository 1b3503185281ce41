"""Times Firth's fit with every profile interval and p-value beside R's logistf.

`python -m benchmarks.firth` prints a Markdown table. It needs an Rscript with the packages logistf
and ISLR, first on the PATH; conda-forge has r-logistf and r-islr. With `--whole` it also fits all
85 columns, which takes logistf some minutes.
Both sides run on one thread and are timed by the processor, from data in memory.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import header, row
from engine.arrays import Array
from engine.exact.fit import exact_fit
from engine.exact.inference import chi_squared_tail
from engine.exact.refits import with_profiles
from tests.support.fitting import named, session_on

CARAVAN = 'write.table(data.matrix(ISLR::Caravan), "data", row.names = FALSE, col.names = FALSE)'
LOGISTF = """
invisible(loadNamespace("logistf"))
data <- read.table("data")
names(data)[ncol(data)] <- "y"
# Its default of 25 steps is too few for some of the refits.
time <- system.time(fit <- logistf::logistf(y ~ ., data,
  control = logistf::logistf.control(maxit = 500),
  plcontrol = logistf::logistpl.control(maxit = 500)))
write.table(cbind(coef(fit), fit$ci.lower, fit$ci.upper, fit$prob), "answer",
  row.names = FALSE, col.names = FALSE)
cat(time[["user.self"]] + time[["sys.self"]])
"""
ACCURACY = 1e-4  # logistf stops at changes of 1e-5


def run_r(script: str, folder: Path) -> str:
    (folder / "script.R").write_text(script)
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.check_output(["Rscript", "script.R"], cwd=folder, env=one_thread, text=True)


def logitbot(x: Array, y: Array) -> tuple[float, Array]:
    """Return the seconds, and each weight's estimate, interval and p-value."""
    session = session_on(named(x), y)
    start = time.process_time()
    session = with_profiles(session.with_weights(*exact_fit(session.data)), [], everything=True)
    seconds = time.process_time() - start
    assert session.fit
    profiles = [(each.low, each.high, each.p_value) for _, each in session.fit.profiles]
    return seconds, np.column_stack([session.coefficients, profiles])


def logistf(x: Array, y: Array, folder: Path) -> tuple[float, Array]:
    np.savetxt(folder / "data", np.column_stack([x, y]))
    return float(run_r(LOGISTF, folder)), np.loadtxt(folder / "answer")


def has_logistf() -> bool:
    if not shutil.which("Rscript"):
        return False
    load = ["Rscript", "-e", 'loadNamespace("logistf"); loadNamespace("ISLR")']
    return subprocess.run(load, capture_output=True, check=False).returncode == 0


def main() -> None:
    if not has_logistf():
        print("Skipped: this needs Rscript on the PATH, with the R packages logistf and ISLR.")
        return
    chi_squared_tail(1, 1)  # imports scipy before the clock starts, as R has loaded logistf
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        run_r(CARAVAN, folder)
        caravan = np.loadtxt(folder / "data")
        x, y = caravan[:, :-1], caravan[:, -1] - 1
        header("Caravan", "logitbot (s)", "logistf (s)", "Ratio", "Numbers that agree")
        premiums = x[:, 43:64]
        for columns in [premiums, x] if "--whole" in sys.argv else [premiums]:
            (our_s, ours), (their_s, theirs) = logitbot(columns, y), logistf(columns, y, folder)
            agree = np.isclose(ours, theirs, rtol=ACCURACY, atol=ACCURACY)
            row(
                f"{len(y):,} × {columns.shape[1]}",
                f"{our_s:.1f}",
                f"{their_s:.1f}",
                f"{their_s / our_s:.1f}×",
                f"{agree.sum()} of {agree.size}",
            )


if __name__ == "__main__":
    main()
