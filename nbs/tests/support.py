"""What several test notebooks share."""

import io
import json
import os
import runpy
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from facedefense.cli import main
from facedefense.samples import HOPPER

GOLDEN = Path(__file__).resolve().parents[2] / "data" / "golden"
fill = SimpleNamespace(**runpy.run_path(str(GOLDEN / "fill.py")))
QUICK = ["--models", "test", "--set", "steps=3"]
COMMAND = [sys.executable, "-m", "facedefense"]


def real_models():
    """The folder of real recognisers, for cells flagged `real`."""
    return Path(os.environ["FACEDEFENSE_TEST_MODELS"])


def manifest(name):
    return json.loads((GOLDEN / f"{name}.json").read_text())


def filled(name):
    """A state dict with the published keys and shapes, and made-up values."""
    return fill.state_from_manifest(manifest(name))


def portrait():
    """A small picture with one face, and no metadata."""
    return Image.frombytes("RGB", (256, 300), Image.open(HOPPER).resize((256, 300)).tobytes())


def run(*arguments):
    """The command line, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    rows = [json.loads(line) for line in out.getvalue().splitlines() if "--json" in arguments]
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue(), rows=rows)


def start(*command, **options):
    """A process of its own."""
    pipe = subprocess.PIPE
    return subprocess.Popen(list(map(str, command)), stdout=pipe, stderr=pipe, text=True, **options)


def contents(folder):
    """Every file under `folder`, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
