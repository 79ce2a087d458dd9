"""Running a `dreamcoder` command for its time and peak memory, on Linux."""

import os
import subprocess
import sys
import time


def measure(label: str, *arguments: object, repeats: int = 1) -> float:
    """Prints the median time and the highest memory, and returns that time."""
    command = [sys.executable, "-m", "dreamcoder", *map(str, arguments)]
    seconds, kilobytes = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"Failed: {' '.join(command)}")
        seconds.append(time.perf_counter() - started)
        kilobytes.append(usage.ru_maxrss)
    median = sorted(seconds)[repeats // 2]
    print(f"{label:<44}{median:8.2f} s{max(kilobytes) * 1024 / 1e6:7.0f} MB", flush=True)
    return median
