"""Stained airborne pollen under bright field, among spores, bubbles and grit."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from lvqscope.core.arrays import Array
from lvqscope.simulation import scene
from lvqscope.simulation.scene import Body, Description, blur, bump, mottle, ramp

NON_POLLEN = "non_pollen"

# Absorbance of blue, green and red light, in OpenCV's order.
_FUCHSIN = np.array([0.72, 1.45, 0.42])
_MELANIN = np.array([1.5, 1.05, 0.65])
_GREY = np.array([1.0, 1.0, 1.0])
_MOUNTANT = np.array([0.04, 0.09, 0.02], np.float32)

_OUT_OF_SEASON = 0.005  # grains blown in from afar or stirred up again


def sample_labels(description: Description, count: int, position: float, rng: Generator) -> list[str]:
    """The true classes in one probe: `count` grains of what flowers at `position` in the season, 0 to 1."""
    season, taxa = description["season"], description["classes"]
    day = season["first_day"] + position * (season["last_day"] - season["first_day"])
    peak, spread = np.array([taxon["flowering"] for taxon in taxa.values()]).T
    abundance = np.array([taxon["abundance"] for taxon in taxa.values()]) * bump(day - peak, spread)
    abundance = (abundance + _OUT_OF_SEASON) * rng.lognormal(0, description["weather"], len(taxa))
    labels = rng.choice(list(taxa), count, p=abundance / abundance.sum()).tolist()
    labels += [NON_POLLEN] * rng.poisson(count * description["non_pollen_per_grain"])
    rng.shuffle(labels)
    return labels


def draw_frame(
    description: Description, labels: Sequence[str], preparation: float, rng: Generator
) -> tuple[Array, list[Body]]:
    """A BGR frame with one object for each label. `preparation` scales the stain of the whole probe."""
    frame, taxa = description["frame"], description["classes"]
    bodies = scene.scatter([_shape(label, taxa, rng) for label in labels], frame, rng)

    density = (0.6 * scene.specks(frame, rng))[..., None] * _MELANIN.astype(np.float32) + _MOUNTANT
    for body in bodies:
        window, along, across = scene.sprite_grid(body)
        if body.label == NON_POLLEN:
            sprite, colour = _non_pollen(body, along, across, rng)
        else:
            sprite = _grain(body, taxa[body.label], along, across, rng)
            colour = preparation * rng.lognormal(0, 0.12) * _FUCHSIN + rng.uniform(0, 0.15) * _MELANIN
        sprite = blur(sprite, rng.normal(*description["defocus"]))
        # A refracting edge throws a thin bright line to its outside.
        sprite += 0.5 * (sprite - blur(sprite, 1.8))
        density[window] += sprite[..., None] * colour.astype(np.float32)
    return scene.photograph(np.exp(-density), rng.normal(228, 5), 2.5, rng), bodies


def _shape(label: str, taxa: Description, rng: Generator) -> tuple[str, float, float]:
    if label == NON_POLLEN:
        length = rng.uniform(28, 52)
        return label, length, length * rng.uniform(0.55, 1)
    length = rng.normal(*taxa[label]["length"])
    return label, length, length * min(rng.normal(taxa[label]["aspect"], 0.04), 1)


def _polar(along: Array, across: Array, length: float, width: float) -> tuple[Array, Array]:
    """The radius, 1 on the ellipse, and the angle of each pixel."""
    x, y = along / float(length / 2), across / float(width / 2)
    return np.hypot(x, y), np.arctan2(y, x)


def _grain(body: Body, taxon: Description, along: Array, across: Array, rng: Generator) -> Array:
    contrast, grain_size = taxon["ornament"]
    surface = 1 + contrast * rng.lognormal(0, 0.2) * mottle(along.shape, grain_size, rng)
    surface += 0.05 * mottle(along.shape, 3.0, rng)
    if "sacs" in taxon:
        return taxon["stain"] * surface * _winged_grain(body, taxon, along, across, rng)

    radius, angle = _polar(along, across, body.length, body.width)
    angle += rng.uniform(0, 2 * np.pi)
    count = taxon.get("apertures", 0)
    # A grain that lies tilted shows its apertures unevenly spaced, and less clearly.
    tilt = rng.beta(1.2, 3)
    phase = count * (angle + 0.4 * tilt * np.sin(angle + rng.uniform(0, 2 * np.pi)))
    outline = (
        1 + taxon.get("corners", 0) * (1 - tilt) * np.cos(phase) + rng.normal(0, 0.012) * np.cos(3 * angle)
    )
    if "spines" in taxon:
        outline += taxon["spines"] * (np.abs(np.cos(9 * angle)) ** 3 - 0.4)
    radius /= outline

    wall = ramp(radius - 1 + taxon["wall"] * rng.lognormal(0, 0.15), 0.08)
    density = surface * (1 + 0.75 * wall)
    if count:
        to_aperture = np.abs((phase + np.pi) % (2 * np.pi) - np.pi) / count * radius
        density *= 1 - (1 - 0.7 * tilt) * _apertures(taxon, radius, to_aperture, wall, rng)
    return taxon["stain"] * density * ramp((1 - radius) * body.width / 2)


def _apertures(taxon: Description, radius: Array, to_aperture: Array, wall: Array, rng: Generator) -> Array:
    """The share of the stain that is missing at furrows, or at pores and the swellings beneath them."""
    if "furrow" in taxon:
        return 0.6 * bump(to_aperture, 0.08) * ramp(radius - 1 + taxon["furrow"], 0.35)
    oncus = ramp(taxon["oncus"] * rng.lognormal(0, 0.15) - np.hypot(to_aperture, radius - 0.88), 0.12)
    return 0.42 * oncus * (1 - wall) + 0.55 * wall * bump(to_aperture, 0.06)


def _winged_grain(body: Body, taxon: Description, along: Array, across: Array, rng: Generator) -> Array:
    """A conifer's grain: a corpus between two air sacs with a net on them."""
    sac_length = taxon["sacs"] * body.length
    corpus, _ = _polar(along, across, 0.78 * body.length, body.width)
    outwards = np.abs(along) - (body.length - sac_length) / 2
    sacs, _ = _polar(outwards, across - 0.1 * body.width, sac_length, 0.8 * body.width)
    net = 0.65 + 0.5 * bump(mottle(along.shape, 1.4, rng), 0.5)
    corpus_density, sac_density = (
        ramp((1 - radius) * body.width / 2) * (fill + 0.4 * ramp(radius - 1 + taxon["wall"], 0.08))
        for radius, fill in ((corpus, 1.0), (sacs, net))
    )
    return np.maximum(corpus_density, sac_density) + 0.2 * np.minimum(corpus_density, sac_density)


def _non_pollen(body: Body, along: Array, across: Array, rng: Generator) -> tuple[Array, Array]:
    """The density and the colour of a fungal spore, an air bubble, grit or a stained shred of plant."""
    radius, angle = _polar(along, across, body.length, body.width)
    kind = rng.choice(["spore", "bubble", "grit", "shred"])
    if kind == "spore":
        septa = bump(np.sin(along * rng.uniform(0.25, 0.4)), 0.3)
        density, colour = rng.uniform(0.5, 0.9) * (1 + 0.5 * septa + 0.6 * ramp(radius - 0.85, 0.1)), _MELANIN
    elif kind == "bubble":
        density, colour = 0.25 + 1.2 * ramp(radius - 0.7, 0.4), _GREY
    else:
        for waves in range(3, 8):
            radius *= 1 + rng.normal(0, 0.035) * np.cos(waves * angle + rng.uniform(0, 2 * np.pi))
        density = rng.uniform(0.55, 1) * (1 + 0.22 * mottle(along.shape, rng.uniform(1.2, 2.5), rng))
        colour = _FUCHSIN if kind == "shred" else (_GREY + _MELANIN) / 2
    return density * ramp((1 - radius) * body.width / 2), colour
