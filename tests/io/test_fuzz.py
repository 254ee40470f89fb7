import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_damaged_files_end_in_a_result_or_a_clear_error(request):
    command = [sys.executable, "-m", "benchmarks.fuzz", "40"]  # a process of its own, for the caps
    done = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "COCO:" in done.stdout
