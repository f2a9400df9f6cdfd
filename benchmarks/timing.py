"""What a whole command costs. It needs only the standard library, so spaCy's interpreter can import it."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
CRFCOREF = (sys.executable, "-m", "crfcoref")

# A child starts with its parent's peak memory, so a small process stands between the two.
_WATCH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{used.ru_utime + used.ru_stime} {used.ru_maxrss / 1024}", end="")"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


def cost(*command: object, text: str = "") -> Cost:
    """Run a command with one thread, and with `text` as its input."""
    start, watched = time.perf_counter(), [sys.executable, "-c", _WATCH, *map(str, command)]
    printed = subprocess.check_output(watched, input=text, text=True, env=os.environ | ONE_THREAD)
    output, _, used = printed.rpartition("\n")
    return Cost(time.perf_counter() - start, *map(float, used.split()), output)
