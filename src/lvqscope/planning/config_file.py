"""Read a YAML config, refusing what YAML would silently change or drop."""

from pathlib import Path
from typing import Any

import yaml

from lvqscope.errors import InputError


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            line = f"line {key.start_mark.line + 1}: `{key.value}`"
            if key.tag.endswith(":merge"):
                continue
            if str(self.construct_object(key)) != key.value:
                raise ValueError(f"{line} would be read as {self.construct_object(key)}. Put it in quotes.")
            if key.value in seen:
                raise ValueError(f"{line} stands there twice, and only the last would count.")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_settings(path: Path) -> dict[Any, Any]:
    try:
        raw = yaml.load(path.read_text(encoding="utf-8-sig"), _StrictLoader)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again with that encoding.") from error
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read as a config: {error}") from error
    if not isinstance(raw, dict):
        raise InputError(f"{path} holds no settings. `lvqscope init` writes an example.")
    return raw
