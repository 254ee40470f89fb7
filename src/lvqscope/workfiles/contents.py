"""One file that changes with any in its folder, so that a rule can name it in place of the folder.

Snakemake deletes a rule's output folder whole, with whatever a user has put there.
"""

import hashlib
from pathlib import Path

from lvqscope.io.atomic import write_json


def write_contents(path: Path) -> None:
    files = sorted(file for file in path.parent.rglob("*") if file.is_file())
    digests = {file.relative_to(path.parent).as_posix(): hashlib.sha256(file.read_bytes()) for file in files}
    write_json(path, {name: digest.hexdigest() for name, digest in digests.items()})
