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

import torch
from PIL import Image

from facedefense.cli import main
from facedefense.faces import ARCFACE_WINDOW
from facedefense.models.arcface import ArcFace
from facedefense.models.catalogue import WEIGHTS
from facedefense.models.recogniser import probes
from facedefense.models.weights import restore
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


def e4e_checkpoint():
    """The layout of `e4e_ffhq_encode.pt`, filled."""
    parts = {"encoder": filled("e4e_encoder"), "decoder": filled("stylegan2_g_ema")}
    state = {f"{part}.{key}": value for part in parts for key, value in parts[part].items()}
    average = torch.from_numpy(fill.noise("latent_avg", (18, 512)))
    return {"state_dict": state, "opts": {"stylegan_size": 1024}, "latent_avg": average}


def passable_arcface():
    """Filled ArcFace weights, centred on the two sample faces so that they pass the self-check."""
    state = filled("faceadapter_arcface")
    state["features.bias"] -= restore(ArcFace, state)(probes()[ARCFACE_WINDOW] * 2 - 1).mean(0)
    return state


def fill_paper_weights(full_size):
    """Put made-up weights for the paper's method in the cache, in the published layouts.

    Set FACEDEFENSE_HOME to a scratch folder first. At full size the VAE is left to be downloaded;
    otherwise the diffusion networks are tiny, and the editing networks are left out.
    """
    from diffusers import PNDMScheduler, UNet2DConditionModel
    from transformers import CLIPTextConfig, CLIPTextModel

    from facedefense.models import tiny

    assert os.environ.get("FACEDEFENSE_HOME"), "made-up weights must not reach the real cache"
    files = {"arcface_r100": passable_arcface(), "id2token": filled("faceadapter_id2token")}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        text = CLIPTextModel(CLIPTextConfig(hidden_size=768, num_hidden_layers=1))
        if full_size:
            unet = UNet2DConditionModel(sample_size=64, cross_attention_dim=768)
            files["e4e"] = e4e_checkpoint()
            files |= {name: filled(f"maskfacegan_{name}") for name in ("classifier", "parser")}
        else:
            unet = tiny.denoiser(768).network
            tiny.vae().network.save_pretrained(WEIGHTS["vae"].path)
    for name, state in files.items():
        WEIGHTS[name].path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state, WEIGHTS[name].path)
    sd15 = WEIGHTS["sd15"].path
    for name, network in {"unet": unet, "text_encoder": text}.items():
        network.half().save_pretrained(sd15 / name, variant="fp16")
    betas = {"beta_start": 0.00085, "beta_end": 0.012, "beta_schedule": "scaled_linear"}
    PNDMScheduler(**betas).save_pretrained(sd15 / "scheduler")
    WEIGHTS["adapter_unet"].path.mkdir(parents=True)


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
