"""Why an object can be rejected, and what a user can do about it."""

from collections.abc import Mapping

AT_BORDER = "cut by the border"
TOO_SMALL = "too small"
TOO_LARGE = "too large"
TOO_FAINT = "too faint"
NO_TAIL = "odd shape and no tail"
SPLIT_BY_MARKS = "replaced by its marks"
UNLIKE_THE_MARKED = "unlike the marked objects"
FIBRE = "fibre or edge"
BUBBLE = "air bubble"
SOOT = "soot or grit"
RAGGED = "ragged outline"
OUT_OF_FOCUS = "out of focus"

ADVICE: Mapping[str, str] = {
    AT_BORDER: "Part of the object lies outside the picture. A few in each frame are normal.",
    SPLIT_BY_MARKS: "It held several marks, or one that did not fit it. Each mark is an object instead.",
    TOO_SMALL: "Usually debris. If these are your objects, lower `object_length`.",
    TOO_LARGE: "Usually clumps or other cells. If these are your objects, raise `object_length`.",
    TOO_FAINT: "Usually debris or cells out of focus. If these are your objects, check the focus and "
    "`polarity`, or give `masks` made with another tool.",
    FIBRE: "Usually fibres, hyphae, pollen tubes, or the edge of the slide or its cover. If these are chains "
    "of grains, mark every grain in a few frames.",
    BUBBLE: "Round and clear, with a dark grey rim. If these are empty grains, mark every grain in a few "
    "frames.",
    SOOT: "Dark, and without the grains' colour. If these are your objects, mark every one in a few frames.",
    RAGGED: "Usually debris. If these are crumpled or burst grains, the counts lack them: mark every grain "
    "in a few frames.",
    OUT_OF_FOCUS: "Far more blurred than the other grains. Usually dirt above or below them; if not, check "
    "the focus.",
    NO_TAIL: "Usually droplets or other cells. Round or large heads with a tail are kept, and so are normal "
    "heads without one. To count these too, give `masks` made with another tool.",
    UNLIKE_THE_MARKED: "Near misses of the learned detector, usually debris. If these are your objects, mark "
    "every object in a few more frames that hold some.",
}
