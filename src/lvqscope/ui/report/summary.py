"""A data set's result as a few lines of plain text, for the terminal."""

from collections.abc import Sequence

from lvqscope.core.progress import WARNING_MARK
from lvqscope.core.wording import counted
from lvqscope.ui.report.samples import SampleResults, SampleRow

_MOST_SAMPLES = 20
_MOST_CLASSES = 3
_INTERVALS = (
    "The 95% intervals are for whole samples, so they include the chance in which objects were imaged."
)


def plain_summary(
    name: str, simulated: bool, census: str, samples: SampleResults | None, warnings: Sequence[str]
) -> str:
    lines = [f"{name}{' (simulated data)' if simulated else ''}: {census}"]
    if samples:
        shown = samples.rows[:_MOST_SAMPLES]
        width = max(len(row.name) for row in shown)
        lines += [f"  {row.name:<{width}} {row.size:>6,} objects  {_shares(row)}".rstrip() for row in shown]
        if more := len(samples.rows) + samples.left_out - len(shown):
            lines.append(f"  and {counted(more, 'more sample')}")
        if any(share.is_known for row in shown if len(row.shares) > 1 for share in row.shares):
            lines.append(f"  {_INTERVALS}")
    else:
        lines.append("  There are not enough labels to classify them. `lvqscope label` is the next step.")
    return "\n".join([*lines, *(f"  {WARNING_MARK}{warning}" for warning in warnings)])


def _shares(row: SampleRow) -> str:
    if row.basis == "guess":
        return "no share until it is checked"
    if len(row.shares) > _MOST_CLASSES:
        return ", ".join(map(str, row.largest(_MOST_CLASSES)))
    return ", ".join(str(share) for share in row.shares if share.is_known and len(row.shares) > 1)
