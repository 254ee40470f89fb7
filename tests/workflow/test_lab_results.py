"""The files that a lab reports from, after whole runs."""

import json

import cv2
import numpy as np
import pandas as pd
import PIL.Image
import pytest

from lvqscope.api.pictures import class_colours
from lvqscope.core.reading import Reading
from lvqscope.stages.draw_objects import draw_objects
from tests.workflow.lab import CONFIG


def test_sizes_outlines_and_the_workbook_agree_with_the_objects(finished):
    results, objects = (
        finished.folder / "results/monday",
        finished.table("monday/objects.csv").query("accepted"),
    )
    kept = objects[finished.table("monday/measurements.csv")["left_out"].isna().to_numpy()]
    areas = finished.table("monday/morphometry.csv").query("`class` == 'all' and measure == 'area'")
    assert areas["mean"].tolist() == pytest.approx(
        (kept.groupby("sample")["area"].mean() / 16).tolist(), 1e-3
    )

    first = objects.iloc[0]
    feature = json.loads((results / f"outlines/{first['image']}.geojson").read_text())["features"][0]
    ring = cv2.moments(np.float32(feature["geometry"]["coordinates"][0]))
    assert [ring["m00"], ring["m10"] / ring["m00"]] == pytest.approx([first["area"], first["x"] + 0.5], 1e-3)
    assert (
        feature["properties"]["classification"]["name"]
        == finished.table("monday/predictions.csv")["predicted"][0]
    )

    shares = pd.read_excel(results / "results.xlsx", "shares", index_col="sample", engine="openpyxl")
    assert shares.stack().tolist() == finished.table("monday/samples.csv")["fraction"].dropna().tolist()


def test_overlays_are_coloured_and_crops_sorted_by_class(finished, tmp_path):
    work, frames = finished.folder / "results/monday/work", finished.folder / "monday/frames"
    draw_objects(
        index=work / "objects.npz",
        segments=list(work.glob("segments/*")),
        predictions=work / "predictions.npz",
        to_contents=tmp_path / ".contents.json",
        folder=frames,
        source="frames",
        pictures=["overlays", "crops"],
        reading=Reading(),
    )
    objects = finished.table("monday/objects.csv").merge(finished.table("monday/predictions.csv"))
    assert {(file.parent.name, file.stem) for file in tmp_path.glob("crops/*/*")} == set(
        zip(objects["predicted"], objects["object_id"].str.replace("/", "%2F"), strict=True)
    )
    for name, colour in class_colours(["damaged", "intact"]).items():
        one = objects[objects["predicted"] == name].iloc[0]
        x, y, reach = round(one["x"]), round(one["y"]), round(0.55 * one["length"])
        drawn = np.asarray(PIL.Image.open(tmp_path / f"overlays/{one['image']}.jpg"), float)
        around = drawn[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach].mean(axis=(0, 1))
        assert around.argmax() == np.argmax(colour)
        cut = cv2.imread(str(tmp_path / "crops" / name / f"{one['object_id'].replace('/', '%2F')}.png"))
        assert (
            cv2.matchTemplate(cv2.imread(str(frames / one["image"])), cut, cv2.TM_SQDIFF_NORMED).min() < 1e-4
        )


def test_a_sheet_names_nested_samples_and_its_numbers_rerun_only_the_tables(lab):
    frames, sheet = lab.folder / "monday/frames", lab.folder / "sheet.csv"
    before = lab.table("monday/samples.csv").groupby("sample")["count"].sum()
    (frames / "=control").mkdir()
    for name in before.index:
        (frames / name).rename(frames / "=control" / name)
    sheet.write_text("sample,group,chamber_depth\n" + "".join(f"{name},<b>,20\n" for name in before.index))
    lab.configure({"monday": CONFIG["monday"] | {"samples": "sheet.csv"}})
    lab.run()
    millilitres = lab.table("monday/images.csv").groupby("sample").size() * 640 * 480 * 0.25**2 * 20e-12
    concentrations = lab.table("monday/samples.csv").groupby("sample")["concentration"].sum()
    assert concentrations.to_dict() == pytest.approx((before / millilitres).to_dict(), rel=0.03)
    assert set(lab.table("monday/groups.csv")["samples"]) == {len(before)}
    report = (lab.folder / "results/report.html").read_text()
    assert "<td>&lt;b&gt;<td" in report and "pooled" not in report

    sheet.write_text(sheet.read_text().replace(",20", ",10"))
    assert set(lab.pending()) == {"tabulate_samples", "describe_dataset", "write_report"}
