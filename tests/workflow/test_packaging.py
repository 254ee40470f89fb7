import tomllib

import yaml

from lvqscope.paths import PIPELINE


def test_the_conda_environment_has_the_projects_bounds_for_all_that_jobs_import():
    project = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]["dependencies"]
    environment = yaml.safe_load((PIPELINE / "workflow/envs/lvqscope.yaml").read_text())["dependencies"][-1][
        "pip"
    ]
    assert environment == [
        need for need in project if not need.startswith(("snakemake", "flask", "waitress"))
    ]
