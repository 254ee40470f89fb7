"""Draw the demo's frames."""

from pathlib import Path

from lvqscope.names import Preset
from lvqscope.simulation.simulate import simulate


def simulate_frames(folder: Path, *, preset: Preset, scale: float, seed: int) -> None:
    simulate(preset, folder, seed, scale)
