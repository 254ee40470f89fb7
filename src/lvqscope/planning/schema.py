"""Check raw settings against the workflow's schema, and fill in its defaults."""

import difflib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import jsonschema
import yaml

from lvqscope.errors import InputError
from lvqscope.paths import PIPELINE


def checked(raw: Mapping[Any, Any]) -> dict[str, Any]:
    """`raw` with defaults filled in. Every fault is named in one `InputError`."""
    schema = _schema()
    settings = _plain(raw)
    faults = [_explain(error) for error in jsonschema.Draft202012Validator(schema).iter_errors(settings)]
    if faults:
        raise InputError("\n".join(sorted(faults)))
    settings = _defaults(schema) | settings
    defaults = _defaults(schema["$defs"]["dataset"])
    settings["datasets"] = {name: defaults | dataset for name, dataset in settings["datasets"].items()}
    return settings


def unknown(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    choices = sorted(known)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(choices)}."


@cache
def _schema() -> dict[str, Any]:
    return yaml.safe_load((PIPELINE / "workflow/schemas/config.schema.yaml").read_text(encoding="utf-8"))


def _defaults(schema: Mapping[str, Any]) -> dict[str, Any]:
    return {key: rule["default"] for key, rule in schema["properties"].items() if "default" in rule}


def _plain(value: Any) -> Any:
    # YAML reads a data set called 2026 or 2026-03-01 as a number or a date.
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, float) and value.is_integer():
        return int(value)  # the schema takes 3.0 for an integer, and NumPy does not
    return str(value) if value != value else value  # .nan would pass every bound


def _explain(error: Any) -> str:
    place = ".".join(map(str, error.absolute_path)) or "top level"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        strays = [key for key in error.instance if key not in known]
        return "\n".join(f"Config, {place}: unknown key `{key}`. {unknown(key, known)}" for key in strays)
    if error.instance is None:
        return f"Config, {place}: the value is empty. Fill it in or remove the key."
    if error.validator_value == "string":
        return f"Config, {place}: {error.instance} must be text. Put it in quotes."
    return f"Config, {place}: {error.message}."
