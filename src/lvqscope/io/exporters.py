"""What the columns of other tools' tables are, by their names."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)")
_UNIT = r"( (px|pixels?|[uµμnm]m|microns?|m?s|sec|min|h|utc))?"
_COUNTED = (
    "object|obj|image|img|row|item|sample|particle|cell|grain|roi|frame|slice|track|spot|label|class|batch"
    "|plate|well|slide|site|field|tile|run|replicate|patient|donor|animal|serial|record|file|group|series"
)
_CENTRE = r"\b(cent(er|re|roid)|location|position|pos|coord(inate)?s?|capture|stage)\b"
_TEXTURE = re.compile(r"\b(glcm|haralick)\b")
"""Among its measures are "maximum probability" and "ID", the inverse difference."""

# Patterns are for the whole of a name, as `words_of` gives it.
_BOOKKEEPING = {
    "identifiers": (
        r"(.* )?(id|oid|uuid)( \d+)?|id .*|unnamed \d+"
        rf"|(({_COUNTED}) ?)?(id|no|nr|num|number|index|idx)"
        rf"|{_COUNTED}|fold|split|tag|ch|channel|source image|counter"
        r"|(.* )?(image|object) number( .*)?|(.* )?parent( .*)?"
    ),
    "dates or times": (
        r"(.* )?(date|datetime|timestamp|time stamp)( .*)?|time ?(step|point)|year|month|week|day|hour"
        rf"|((start|end|elapsed|capture|acquisition|acq|scan) )?time{_UNIT}"
    ),
    "positions": (
        rf"([xyz]|[xy] ?m|b[xy]|c[xy]|[xy] ?(start|min|max)|(min|max|feret) ?[xy]|[xy] ?mg 5){_UNIT}"
        rf"|.*{_CENTRE}.* [xyzt]{_UNIT}|[xyz] {_CENTRE}{_UNIT}|lat(itude)?|lon(gitude)?"
        r"|(.* )?(bounding box|bbox|coord) (min|max)(imum)? [xyz0-2]|bbox ([0-5]|[xy]( .*)?)"
        r"|(weighted )?centroid( weighted)?( [0-2])?"
        r"|(center of the \w+|(region|object|hull) center) [0-2]"
    ),
    "a classifier's answers": (
        r"(.* )?(predicted|predictions?|pred|probability|probabilities|proba?|confidence)( .*)?|score"
        r"|(class|label|classification|classifier) score"
    ),
}


@dataclass(frozen=True)
class Exporter:
    name: str
    signature: str
    """One of its columns, which no other tool writes."""
    bookkeeping: str = "(?!)"
    """Those of its columns that measure no object, beyond what all tools call alike."""
    prefix: str = ""
    """Stands before the names of its measurements."""
    labels: Sequence[str] = ("label", "class", "classification")
    """Where the classes are, unless the config says."""
    samples: Sequence[str] = ("sample",)
    no_label: tuple[str, str, Collection[str]] | None = None
    """A column of classes has none where another column holds one of these values."""


_ANY_TOOL = Exporter("", "")
_EXPORTERS = (
    Exporter(
        "CellProfiler",
        r"(.* )?(number object number|area shape area|metadata .*)|object number",
        r"image .*|(.* )?(metadata|(file|path) name|url|md 5 digest|execution time|module error|location) .*"
        r"|(.* )?(classify|track objects (label|lifetime|link type)|group (number|index|length))( .*)?",
    ),
    Exporter(
        "EcoTaxa",
        r"object annotation (category|status)",
        r"(sample|process|acq|img|classif|complement) .*|.* internal"
        r"|object (annotation .*|depth (min|max)|(lat|lon)( end)?|link|random value|sunpos)",
        prefix="object ",
        labels=("label", "object_annotation_category"),
        samples=("sample", "sample_id"),
        no_label=("object_annotation_category", "object_annotation_status", ("predicted", "dubious")),
    ),
    Exporter(
        "ilastik",
        r"labelimage oid|user label",
        labels=("label", "User Label"),
        no_label=("User Label", "User Label", ("0",)),
    ),
)
TEXT_COLUMNS = tuple(
    dict.fromkeys(
        name
        for tool in (_ANY_TOOL, *_EXPORTERS)
        for name in (*tool.labels, *tool.samples, *(tool.no_label or ())[:2])
        if isinstance(name, str)
    )
)
"""All that are to be read as written, whichever tool wrote the table."""


def exporter_of(columns: Sequence[str]) -> Exporter:
    names = [words_of(column) for column in columns]
    # CellProfiler's names are the most likely to turn up in other tables.
    fitting = (tool for tool in _EXPORTERS[::-1] if any(re.fullmatch(tool.signature, n) for n in names))
    return next(fitting, _ANY_TOOL)


def bookkeeping_kind(column: str, exporter: Exporter) -> str:
    """What a column of this name holds in place of a measurement, if anything."""
    name = words_of(column)
    if _TEXTURE.search(name):
        return ""
    for kind, pattern in _BOOKKEEPING.items():
        if re.fullmatch(pattern, name) or re.fullmatch(pattern, name.removeprefix(exporter.prefix)):
            return kind
    return f"{exporter.name}'s bookkeeping" if re.fullmatch(exporter.bookkeeping, name) else ""


def words_of(column: str) -> str:
    """Such as "area shape center x" for AreaShape_Center_X. Only the start of an endless name counts."""
    return " ".join(_WORD_BREAK.sub(" ", column[:200]).lower().split())
