"""Runs the benchmark's programs on one platform, and reads their figures."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent / "build/bench"
TIMEOUT_S = 120

Figures = dict[str, float]


def environment(icd: str, cache: str) -> dict[str, str]:
    """Shows the loader that one platform alone, and points every kernel cache at `cache`."""
    (Path(cache) / "only.icd").write_text(Path(icd).read_text() if icd.endswith(".icd") else icd + "\n")
    folders = dict.fromkeys(["OCL_ICD_VENDORS", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], cache + "/")
    return {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"} | folders


def figures_of(label: str, command: list[str | Path], icd: str, timeout_s: float = TIMEOUT_S) -> Figures:
    """Runs `command` with an empty kernel cache. A failed run is reported and gives no figures."""
    with tempfile.TemporaryDirectory() as cache:
        try:
            run = subprocess.run(
                command, env=environment(icd, cache), capture_output=True, text=True, timeout=timeout_s
            )
        except subprocess.TimeoutExpired:
            print(f"{label}: no result in {timeout_s} s", file=sys.stderr)
            return {}
    if run.returncode:
        print(f"{label}: exit {run.returncode}: {run.stderr.strip()[-300:]}", file=sys.stderr)
        return {}
    return {name: float(value) for name, value in (line.split("\t") for line in run.stdout.splitlines())}
