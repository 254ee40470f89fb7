"""The `lvqscope` command: a thin layer over Snakemake and the labelling page."""

import argparse
import re
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import yaml

from lvqscope.core.errors import PROBLEM_MARK, InputError
from lvqscope.paths import PIPELINE
from lvqscope.planning.config_file import read_settings
from lvqscope.presets import PRESETS
from lvqscope.runner.steps import TARGETS
from lvqscope.runner.terminal import run_in_terminal
from lvqscope.workfiles.places import PREDICTIONS

# Each command imports what only it needs, so that `run` starts at once.
if TYPE_CHECKING:
    from lvqscope.planning.config import Config, Dataset

DEFAULT_CONFIG = Path("config.yaml")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and options.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if options.command == "run":
            return run(rest)
        return {"init": init, "label": label, "simulate": practice_frames}[options.command](options)
    except (InputError, OSError) as error:
        print(f"{PROBLEM_MARK}{error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def init(options: argparse.Namespace) -> int:
    file = options.folder / DEFAULT_CONFIG
    if file.exists():
        raise InputError(f"{file} exists already. Edit it, or name another folder.")
    text = (PIPELINE / "config" / "config.yaml").read_text(encoding="utf-8")
    for source in ("frames", "crops", "table"):
        if path := getattr(options, source):
            if not options.preset:
                raise InputError("Add `--preset sperm` or `--preset pollen`.")
            # Paths in a config count from the folder that it is run in.
            entry = {
                "preset": options.preset,
                source: str(path if options.folder == Path() else path.absolute()),
            }
            named = path.resolve().parent if path.stem == source else path.resolve()  # not just "frames"
            name = "_".join(re.findall(r"\w+", named.stem)) or options.preset
            text += "\n" + yaml.safe_dump({"datasets": {name: entry}}, sort_keys=False, allow_unicode=True)
    options.folder.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    print(f"Wrote {file}. Edit it if you like, then call `lvqscope label` or `lvqscope run` in its folder.")
    return 0


def run(arguments: list[str]) -> int:
    """The config is the YAML file among `arguments` that is no option's value; the rest is Snakemake's."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # which stops Snakemake too
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    parser.add_argument("--configfile", "--configfiles", "--profile", "--workflow-profile", dest="other_yaml")
    options, rest = parser.parse_known_args(arguments)
    named = next((argument for argument in rest if argument.lower().endswith((".yaml", ".yml"))), None)
    if named:
        arguments.remove(named)
    elif any(argument.startswith("--configfile") for argument in arguments):
        return run_in_terminal(None, arguments)
    return run_in_terminal(_config_file(Path(named) if named else None, options.directory), arguments)


def label(options: argparse.Namespace) -> int:
    from lvqscope.planning.config import load_config
    from lvqscope.runner.labelling import (
        files_of,
        inherited_classes,
        is_up_to_date,
        page_project,
        table_checklist,
    )
    from lvqscope.store import ObjectStore
    from lvqscope.ui.checklist import Check, require_sample
    from lvqscope.ui.page.server import serve

    file = _config_file(options.config, Path())
    dataset = _dataset_to_label(load_config(file), options.dataset, tables_too=bool(options.check))
    if not 0 < options.within < 50:
        raise InputError("--within is in percentage points, between 0 and 50.")
    files_of(dataset).require_writable()
    cores = ["--cores", options.cores]
    # Training can wait until the user asks for it. Applying a model cannot, since it brings the classes.
    with_results = bool(options.check or dataset.model)
    current = (
        not with_results
        and (dataset.results / PREDICTIONS).exists()
        and is_up_to_date(file, "features", "predict")
    )
    targets = ["features", *["predict"] * with_results]
    if not current and (status := run_in_terminal(file, [*targets, *cores], with_result=False)):
        return status

    view = ""
    if options.check:
        if dataset.source == "table":
            print(table_checklist(dataset, Check(options.check, options.within / 100)))
            return 0
        require_sample(options.check, ObjectStore(dataset.results).objects)
        aim = {"sample": options.check, "within": f"{options.within:g}"}
        view = f"{'check' if options.strict else 'check-sheets'}?{urlencode(aim)}"
    classes = [*options.classes, *inherited_classes(dataset)]
    project = page_project(file, dataset, cores)
    serve(project, current or with_results, options.port, not options.no_browser, classes, view)
    return 0


def practice_frames(options: argparse.Namespace) -> int:
    from lvqscope.simulation.simulate import simulate

    if options.folder.exists():
        raise InputError(f"{options.folder} exists already. Name a new folder.")
    simulate(options.preset, options.folder, options.seed)
    print(
        f"Wrote simulated frames to {options.folder / 'frames'}, with labels.csv and truth.csv beside them."
    )
    return 0


def _config_file(given: Path | None, folder: Path) -> Path | None:
    file = given or (folder / DEFAULT_CONFIG if (folder / DEFAULT_CONFIG).exists() else None)
    if file:
        read_settings(file)  # Snakemake's own message for a missing or broken file is a traceback
    return file


def _dataset_to_label(config: "Config", name: str | None, tables_too: bool) -> "Dataset":
    candidates = [key for key, dataset in config.datasets.items() if tables_too or dataset.source != "table"]
    if not candidates:
        raise InputError("Only data sets of frames or crops have pictures to label.")
    if name in candidates or (name is None and len(candidates) == 1):
        return config.datasets[name or candidates[0]]
    raise InputError(f"Say which data set to label with --dataset: {', '.join(candidates)}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lvqscope", description="Classify and count objects in microscope images."
    )
    parser.add_argument("--version", action="version", version=f"lvqscope {version('lvqscope')}")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser("init", help="write a config.yaml to start from")
    start.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")
    source = start.add_mutually_exclusive_group()
    source.add_argument(
        "--frames", type=Path, help="a folder of raw images, with a sub-folder for each sample"
    )
    source.add_argument(
        "--crops", type=Path, help="a folder of single objects, with a sub-folder for each class"
    )
    source.add_argument("--table", type=Path, help="a table of labels and features")
    start.add_argument("--preset", choices=list(PRESETS))

    commands.add_parser(
        "run",
        help="run the pipeline",
        allow_abbrev=False,
        usage="lvqscope run [CONFIG] [TARGET ...] [--slurm] [--verbose] [Snakemake's options]",
        description=f"CONFIG is config.yaml or, without one, the demo. Targets: {', '.join(TARGETS)}.",
    )

    page = commands.add_parser(
        "label", help="correct frames, label objects and see the results on a local page"
    )
    page.add_argument("config", nargs="?", type=Path, help="default: config.yaml")
    page.add_argument("--dataset", help="needed if the config has several")
    page.add_argument(
        "--classes", nargs="+", default=(), metavar="NAME", help="classes to offer from the start"
    )
    page.add_argument(
        "--check", metavar="SAMPLE", help="label only what it takes to check this sample's shares"
    )
    page.add_argument(
        "--within",
        type=float,
        default=3,
        metavar="POINTS",
        help="the ± that --check aims at; default: %(default)s",
    )
    page.add_argument(
        "--strict",
        action="store_true",
        help="check single objects in random order, not sheets sorted by the model",
    )
    page.add_argument(
        "--cores", "-c", default="all", metavar="N", help="for the pipeline; default: %(default)s"
    )
    page.add_argument("--port", type=int, default=8765, help="default: %(default)s")
    page.add_argument("--no-browser", action="store_true", help="only print the page's address")

    practice = commands.add_parser("simulate", help="write simulated frames to practise on")
    practice.add_argument("folder", type=Path, help="a new folder")
    practice.add_argument("--preset", choices=list(PRESETS), default="sperm", help="default: %(default)s")
    practice.add_argument("--seed", type=int, choices=range(1000), default=0, metavar="0..999")
    return parser
