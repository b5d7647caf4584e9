"""What each job imports decides how much must be installed, and how long a user waits."""

import subprocess
import sys

import pytest

from aes.cli import COMMANDS

pytestmark = pytest.mark.slow
EXTRAS = {"torch", "transformers", "peft", "onnx", "distributed", "dask"}


def imported_by(script, *arguments):
    """The top-level packages that a new process has imported by the end of the script."""
    program = f"import sys\nfrom aes.cli import main\n{script}\nprint('\\n', *sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stderr
    return {name.split(".")[0] for name in result.stdout.splitlines()[-1].split()}


def test_help_imports_no_heavy_library():
    script = """
from contextlib import suppress
for name in sys.argv[1:]:
    with suppress(SystemExit):
        main([name, "--help"])
"""
    assert not imported_by(script, *COMMANDS) & {"numpy", "pandas", "tokenizers", *EXTRAS}


def test_scoring_reporting_and_training_need_no_extra(examples, empty_cache, tmp_path):
    script = """
essays, marks, out = sys.argv[1:]
assert main(["score", essays + "/en-01.txt", essays + "/zh-01.txt"]) == 0
assert not {"sklearn", "scipy", "lightgbm", "matplotlib"} & set(sys.modules), "scoring must start quickly"
assert main(["score", essays + "/en-01.txt", "--report", out + "/report"]) == 0
assert main(["train", marks, "--where", "id=001,002,003,004,005,006,007,008", "-o", out + "/model"]) == 0
"""
    imported = imported_by(script, examples / "essays", examples / "class.csv", tmp_path)
    assert "onnxruntime" in imported
    assert not imported & EXTRAS
