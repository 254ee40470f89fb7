"""Run every race on one thread, or those of the named topics: `python -m benchmarks.speed [TOPIC ...]`."""

import os
import sys
from importlib import import_module

TOPICS = ("steps", "fits", "features", "frames")

# Before NumPy and OpenCV load, and for the peers that run in processes of their own.
os.environ |= dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "NUMBA_NUM_THREADS"), "1"
)


def _time(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def main() -> None:
    print("| Work | Peer | Peer's time | Ours | Ratio | Target | Results |\n|---|---|---|---|---|---|---|")
    disagreements = []
    for topic in sys.argv[1:] or TOPICS:
        for race in import_module(f"benchmarks.speed.{topic}").races():
            target = f"{race.target:.3g}×" + ("" if race.ratio >= race.target else ", missed")
            times = _time(race.peer_seconds), _time(race.our_seconds), f"{race.ratio:,.2f}×"
            print("|", " | ".join([race.work, race.peer, *times, target, race.agreement]), "|", flush=True)
            if not race.agrees:
                disagreements.append(race.work)
    if disagreements:
        sys.exit(f"The results disagree for: {'; '.join(disagreements)}")


if __name__ == "__main__":
    main()
