"""What a run makes of a check from the page."""

from lvqscope import plan_check
from lvqscope.workfiles.checks import write_checks
from lvqscope.workfiles.object_labels import read_object_labels


def test_a_checks_labels_give_its_share_and_test_the_model(lab):
    answers = lab.table("monday/predictions.csv").merge(lab.table("monday/objects.csv"))
    sample = answers["sample"].iloc[0]
    plan = plan_check(answers[answers["sample"] == sample], within=0.1)
    (folder := lab.folder / "labels").mkdir()
    write_checks(folder / "monday.checks.csv", plan)
    drawn = plan[plan["ask"]].assign(label=plan["predicted"], chosen="check")
    drawn[["image", "x", "y", "label", "page", "chosen"]].to_csv(folder / "monday.page.csv", index=False)
    lab.run("predict")

    assert set(lab.table("monday/samples.csv").set_index("sample").loc[sample, "basis"]) == {"check"}
    chosen = read_object_labels(lab.folder / "results/monday/work/labels.npz")["chosen"]
    assert 0 < (chosen == "random").sum() <= chosen.isin(["random", "check"]).sum() == len(drawn)
