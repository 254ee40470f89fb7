import numpy as np

from lvqscope.evaluation.baselines import prototype_methods
from lvqscope.evaluation.training_set import TrainingSet
from tests.models.drawn import draw


def test_every_method_sees_all_components_and_one_row_only_the_papers():
    features, codes = draw(400, 0, apart=5)
    rows = np.arange(400)
    data = TrainingSet(
        features,
        list("abc"),
        "object",
        rows,
        codes,
        rows,
        rows,
        rows,
        rows % 2,
        rows >= 0,
        rows < 0,
        rows < 0,
    )
    train, test = data.split(0)
    found = prototype_methods(data, train, test, paper_component="noise", per_class=None, seed=0)
    accuracies = {method: np.mean(answers == codes[test]) for method, answers in found.items()}
    assert accuracies.pop("gmlvq_paper_features") < 0.5
    assert sorted(accuracies) == ["active_lvq", "glvq", "gmlvq", "lvq1"]
    assert min(accuracies.values()) > 0.9
