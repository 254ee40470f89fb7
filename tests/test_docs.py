"""The manual's links, settings and code are real."""

import re
from pathlib import Path

import pandas as pd
import pytest

from lvqscope.models.settings import ClassifierSettings
from lvqscope.planning.settings import DatasetSettings

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), ROOT / "config/README.md", *ROOT.glob("docs/*.md")]
CODE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def prose(page):
    return CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_the_settings_page_has_the_keys_of_a_data_set_and_no_others():
    listed = re.findall(r"^\| `([\w.]+)` \|", prose(ROOT / "config/README.md"), re.MULTILINE)
    keys = [*DatasetSettings.model_fields, *(f"training.{key}" for key in ClassifierSettings.model_fields)]
    assert set(listed) == set(keys) - {"preset", "training"}


def test_the_python_page_runs_as_written_and_finds_the_true_shares(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for _, code in CODE.findall((ROOT / "docs/python.md").read_text(encoding="utf-8")):
        exec(code, names)

    truth = pd.read_csv("monday/truth.csv")
    shares = (truth["label"] == "damaged").groupby(truth["image"].str.partition("/")[0]).mean()
    assert names["damaged"]["fraction"].to_dict() == pytest.approx(shares.to_dict(), abs=0.08)
    assert names["accuracy"] > 0.8
    assert names["features"]["patch"].shape[1] == 665
    assert names["score"].f1 > 0.9
