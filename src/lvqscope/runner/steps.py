"""What each rule does, in a lab's words."""

TARGETS = ("segment", "features", "folds", "context", "train", "predict", "report", "paper")

_STEPS = {
    "Drawing simulated frames": ["simulate_frames"],
    "Looking at the images": ["survey_images"],
    "Training the detector": ["train_detector", "choose_detector"],
    "Finding objects": ["segment_share", "segment_batch", "amend_objects", "gather_objects"],
    "Measuring objects": ["measure_batch"],
    "Reading the table": ["import_table"],
    "Reading the labels": ["attach_labels", "make_folds"],
    "Training the model": ["fit_context", "train_model", "train_folds"],
    "Testing the model": ["compare_methods", "score_methods", "score_detection"],
    "Classifying objects": ["classify_batch"],
    "Counting each sample": ["predict_samples", "tabulate_samples", "tabulate_objects"],
    "Drawing pictures": ["draw_objects"],
    "Writing the report": ["describe_dataset", "write_report"],
    "Repeating the papers' experiments": ["run_experiments", "write_paper"],
}
_BY_RULE = {rule: step for step, rules in _STEPS.items() for rule in rules}


def place_of(rule: str) -> int:
    """How late in a run it comes."""
    return [*_BY_RULE, rule].index(rule)


def step_of(rule: str, dataset: str) -> str:
    """Empty for a rule that only names a target."""
    step = _BY_RULE.get(rule, "")
    return f"{dataset}: {step}" if step and dataset else step
