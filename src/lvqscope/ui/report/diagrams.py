"""The pollen calendar and the pollen diagram: classes by date, and by depth.

Most reports have neither, so Matplotlib is imported by the functions that draw.
"""

import numpy as np
import pandas as pd

from lvqscope.api.findings import Findings
from lvqscope.api.sample_shares import without_guesses
from lvqscope.io.figures import COLOURS, figure, png

_MOST_CLASSES = 24
_MOST_GROUPS = 6
_MOST_MARKED_DEPTHS = 60
_EXAGGERATION = 5
_NARROWEST_PANEL = 10
"""In per cent."""
_NO_SAMPLE = "#e3e6e9"
_SHARES = ("percent", "Share, %")


def calendars(findings: Findings) -> list[tuple[str, bytes]]:
    """One for each group, of concentrations if all dated samples have one in the same unit."""
    dated = findings.totals[findings.totals["date"] != ""]
    units = dated["unit"].unique()
    value, label = ("concentration", f"Objects {units[0]}") if len(units) == 1 and units[0] else _SHARES
    return [(group, _calendar(table, label)) for group, table in series(findings, "date", value).items()]


def depth_diagrams(findings: Findings) -> list[tuple[str, bytes]]:
    label = f"Depth, {findings.depth_unit}" if findings.depth_unit else "Depth"
    return [(group, _diagram(table, label)) for group, table in series(findings, "depth", "percent").items()]


def series(findings: Findings, along: str, value: str) -> dict[str, pd.DataFrame]:
    """By group: the commonest classes' `value` at each date or depth. Samples that share one are averaged."""
    placed = findings.totals.loc[findings.totals[along].notna() & (findings.totals[along] != "")]
    rows = placed[["sample", "group", along]].merge(without_guesses(findings.samples), on="sample")
    rows["percent"] = 100 * rows["fraction"]
    tables: dict[str, pd.DataFrame] = {}
    for group, own in rows.groupby("group", sort=False):
        table = own.pivot_table(value, along, "class")
        if len(table) > 1 and table.any(axis=None) and len(tables) < _MOST_GROUPS:
            tables[str(group)] = table[table.loc[:, table.any()].sum().nlargest(_MOST_CLASSES).index]
    return tables


def _calendar(table: pd.DataFrame, label: str) -> bytes:
    from matplotlib.colors import PowerNorm
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    days = np.array(table.index.tolist(), "datetime64[D]")
    # A sample colours the usual step between two, so that a gap in the series shows as one.
    step = np.sort(np.diff(days))[(len(days) - 2) // 2]
    edges = np.union1d(days, np.minimum(days + step, np.append(days[1:], days[-1] + step)))
    table = table[table.idxmax().sort_values(kind="stable").index]  # in the order of flowering
    cells = np.full((table.shape[1], len(edges) - 1), np.nan)
    cells[:, edges.searchsorted(days)] = table.to_numpy().T
    with figure(10, 1.3 + 0.24 * len(cells)) as drawing:
        axes = drawing.subplots()
        norm = PowerNorm(0.5, 0, np.nanmax(cells) or 1)
        mesh = axes.pcolormesh(edges, np.arange(len(cells) + 1), cells, cmap="YlOrRd", norm=norm)
        axes.set_yticks(np.arange(len(cells)) + 0.5, table.columns)
        axes.invert_yaxis()
        axes.set_facecolor(_NO_SAMPLE)
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        drawing.colorbar(mesh, label=label, aspect=4 + len(cells), pad=0.02)
        return png(drawing)


def _diagram(table: pd.DataFrame, label: str) -> bytes:
    from matplotlib.ticker import MaxNLocator

    spans = np.maximum(1.05 * table.max().to_numpy(), _NARROWEST_PANEL)
    with figure(min(3 + 1.2 * len(spans), 11), 5.5) as drawing:
        panels = drawing.subplots(1, len(spans), sharey=True, squeeze=False, width_ratios=spans)[0]
        for axes, span, (name, shares) in zip(panels, spans, table.items(), strict=True):
            axes.fill_betweenx(table.index, _EXAGGERATION * shares, color=COLOURS[0], alpha=0.15, linewidth=0)
            axes.fill_betweenx(table.index, shares, color=COLOURS[0], linewidth=0)
            if len(table) <= _MOST_MARKED_DEPTHS:
                axes.hlines(table.index, 0, shares, color="white", linewidth=0.4)
            axes.set_xlim(0, span)
            axes.xaxis.set_major_locator(
                MaxNLocator(max(round(16 * span / spans.sum()), 1), steps=[1, 2, 5, 10])
            )
            axes.set_title(str(name), rotation=90 if len(spans) > 5 else 0, loc="left")
        panels[0].set(ylabel=label, ylim=(table.index.max(), table.index.min()))
        drawing.supxlabel(_SHARES[1], fontsize="medium")
        return png(drawing)
