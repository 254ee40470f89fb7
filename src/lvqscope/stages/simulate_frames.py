"""Draw the demo's frames."""

from pathlib import Path

from lvqscope.simulation.simulate import simulate
from lvqscope.workfiles.contents import write_contents


def simulate_frames(*, to_contents: Path, preset: str, scale: float, seed: int) -> None:
    simulate(preset, to_contents.parent, seed, scale)
    write_contents(to_contents)
