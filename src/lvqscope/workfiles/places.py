"""The files under `results/<dataset>` that both the rules and Python code must find. Rules name the rest."""

REPORT, PAPER = "report.html", "paper.html"
SUMMARY = ".lvqscope/summary.txt"
"""These three lie in `results` itself."""

MODEL = "model.npz"
SIMULATED = "simulated"
WORK = "work"
PLAN = f"{WORK}/plan.json"
RECEIPTS = f"{WORK}/receipts"
OBJECT_INDEX = f"{WORK}/objects.npz"
SEGMENTS = f"{WORK}/segments/{{batch}}.npz"
FEATURES = f"{WORK}/features/{{batch}}.npz"
PREDICTIONS = f"{WORK}/predictions.npz"

TABLE_BATCH = "table"
LABELLED_BATCH = "labelled"
"""The objects that labels have brought in. It is a batch of its own, so that a label reruns no other."""
