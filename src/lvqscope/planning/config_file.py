"""Read a YAML config as it is written. YAML alone takes `010` for 8, `1.10` for 1.1 and `no` for false."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from lvqscope.core.errors import InputError


class _TextLoader(yaml.SafeLoader):
    """Leaves values as text, for each setting to read as its own type. Refuses keys that would get lost."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            line = f"line {key.start_mark.line + 1}: `{key.value}`"
            if key.tag.endswith(":merge"):
                continue
            if str(read := yaml.SafeLoader("").construct_object(key)) != key.value:
                raise ValueError(f"{line} would be read as {read}. Put it in quotes.")
            if key.value in seen:
                raise ValueError(f"{line} stands there twice, and only the last would count.")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


for _kind in ("bool", "int", "float", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", _TextLoader.construct_yaml_str)


def read_settings(path: Path) -> dict[Any, Any]:
    try:
        raw = yaml.load(path.read_text(encoding="utf-8-sig"), _TextLoader)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again with that encoding.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read as a config: {error.strerror}.") from error
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read as a config: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path} cannot be read as a config: it is nested too deeply.") from error
    if not isinstance(raw, dict):
        raise InputError(f"{path} holds no settings. `lvqscope init` writes an example.")
    return raw


def as_written(config: Mapping[Any, Any], path: Path) -> Mapping[Any, Any]:
    """Snakemake's `config`, with each value that it took from this file as the file spells it."""
    return _restored(config, read_settings(path), yaml.safe_load(path.read_bytes()))


def _restored(value: Any, written: Any, read: Any) -> Any:
    if isinstance(value, Mapping) and isinstance(read, Mapping):
        return {
            key: _restored(item, written[str(key)], read[key]) if key in read else item
            for key, item in value.items()
        }
    return written if value == read else value
