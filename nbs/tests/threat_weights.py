"""Made-up weights for the threats, saved in the published layouts.

Set FACEDEFENSE_HOME to a scratch folder first.
"""

import json
import os
import shutil

import diffusers
import numpy as np
import onnx
import torch
import transformers
from diffusers.pipelines.stable_diffusion import StableDiffusionSafetyChecker
from safetensors.torch import save_file
from scipy.io import savemat
from support import filled

from facedefense.models import tiny
from facedefense.models.catalogue import WEIGHTS

SCHEDULE = {"beta_start": 0.00085, "beta_end": 0.012, "beta_schedule": "scaled_linear"}
SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
SMALL |= {"num_attention_heads": 2, "projection_dim": 16}
VISION = SMALL | {"image_size": 224, "patch_size": 56}
TEXT = SMALL | {"vocab_size": 54, "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53}


def place(name):
    assert os.environ.get("FACEDEFENSE_HOME"), "made-up weights must not reach the real cache"
    WEIGHTS[name].path.parent.mkdir(parents=True, exist_ok=True)
    return WEIGHTS[name].path


def _unet(**changes):
    config = {key: value for key, value in tiny.denoiser().network.config.items() if key[0] != "_"}
    return diffusers.UNet2DConditionModel(**config | {"sample_size": 64} | changes)


def _save(network, folder, inside=None):
    """As the 16-bit variant. CLIP's published files keep their keys `inside` one more name."""
    network.half().save_pretrained(folder, variant="fp16")
    if inside:
        state = network.state_dict()
        outer = "vision_model." if inside == "vision_model" else ""
        moved = {key: key for key in state}
        if not any(key.startswith(f"{outer}{inside}.") for key in state):
            moved |= {key: f"{inside}.{key}" for key in state if key.startswith(outer)}
        state = {moved[key]: value for key, value in state.items()}
        save_file(state, folder / "model.fp16.safetensors", {"format": "pt"})


def _tokenizer(folder):
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = [*letters, *(f"{each}</w>" for each in letters), "<|startoftext|>", "<|endoftext|>"]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.json").write_text(json.dumps({word: i for i, word in enumerate(words)}))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    (folder / "tokenizer_config.json").write_text('{"model_max_length": 77}')


def save_checker(name, fires):
    """A safety checker that blanks every picture, or none."""
    config = transformers.CLIPConfig(text_config=SMALL, vision_config=VISION, projection_dim=16)
    checker = StableDiffusionSafetyChecker(config)
    checker.concept_embeds_weights.data.fill_(-2 if fires else 2)
    _save(checker, place(name) / "safety_checker", "vision_model")


def _pipeline(name, kind, scheduler, checked=True, **networks):
    folder, text = place(name), transformers.CLIPTextConfig(**TEXT)
    networks = {
        "vae": tiny.vae().network,
        "text_encoder": transformers.CLIPTextModel(text),
    } | networks
    index = {
        "_class_name": kind,
        "_diffusers_version": "0.6.0",
        "scheduler": ["diffusers", scheduler],
    }
    config = SCHEDULE | {"steps_offset": 1, "skip_prk_steps": True}
    getattr(diffusers, scheduler).from_config(config).save_pretrained(folder / "scheduler")
    for part, network in networks.items():
        index[part] = [type(network).__module__.split(".")[0], type(network).__name__]
        _save(network, folder / part, "text_model" if part == "text_encoder" else None)
        if part.startswith("text_encoder"):
            _tokenizer(folder / (tokenizer := part.replace("text_encoder", "tokenizer")))
            index[tokenizer] = ["transformers", "CLIPTokenizer"]
    if checked:
        save_checker(name, fires=False)
        index["safety_checker"] = ["stable_diffusion", "StableDiffusionSafetyChecker"]
        index["feature_extractor"] = ["transformers", "CLIPFeatureExtractor"]
    (folder / "model_index.json").write_text(json.dumps(index))
    return folder, index


def _faceid(unet):
    """The adapter's file: a projection, LoRAs, and the keys and values for faces."""
    layers = {}
    for index, name in enumerate(unet.attn_processors):
        for part in ("q", "k", "v", "out"):
            layers[f"{index}.to_{part}_lora.down.weight"] = torch.randn(2, 16) / 4
            layers[f"{index}.to_{part}_lora.up.weight"] = torch.randn(16, 2) / 4
        if "attn2" in name:
            layers |= {f"{index}.to_{part}_ip.weight": torch.randn(16, 16) for part in "kv"}
    shapes = {"proj.0": (1024, 512), "proj.2": (4 * 16, 1024), "norm": (16,)}
    projection = {f"{key}.weight": torch.randn(shape) for key, shape in shapes.items()}
    projection |= {f"{key}.bias": torch.zeros(shape[0]) for key, shape in shapes.items()}
    return {"image_proj": projection, "ip_adapter": layers}


def _graph(name, side, nodes, outputs, constants):
    def described(name, shape):
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    graph = onnx.helper.make_graph(
        nodes,
        name,
        [described("x", (1, 3, side, side))],
        [described(*each) for each in outputs.items()],
        [onnx.numpy_helper.from_array(np.float32(value), key) for key, value in constants.items()],
    )
    opset = [onnx.helper.make_opsetid("", 13)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opset, ir_version=8), place(name))


def _buffalo():
    """A detector that sees one face in any picture with a bright pixel, and a linear recogniser."""
    node, constants = onnx.helper.make_node, {}
    for kind, row in {
        "score": [1],
        "box": [4] * 4,
        "points": [-2, -2, 2, -2, 0, 0, -2, 2, 2, 2],
    }.items():
        for stride in (8, 16, 32):
            constants[f"{kind}{stride}"] = np.zeros((2 * (640 // stride) ** 2, len(row)))
        constants[f"{kind}32"][2 * (20 * 8 + 8)] = row
    nodes = [node("ReduceMax", ["x"], ["peak"], keepdims=0)]
    nodes += [node("Mul", [key, "peak"], [f"{key}_out"]) for key in constants]
    outputs = {f"{key}_out": value.shape for key, value in constants.items()}
    _graph("det_10g", 640, nodes, outputs, constants)
    nodes = [
        node("AveragePool", ["x"], ["small"], kernel_shape=[28, 28], strides=[28, 28]),
        node("Flatten", ["small"], ["flat"]),
        node("MatMul", ["flat", "matrix"], ["y"]),
    ]
    _graph("w600k_r50", 112, nodes, {"y": (1, 512)}, {"matrix": torch.randn(48, 512).numpy()})


@torch.random.fork_rng(devices=[])
def fill_pipelines():
    """Tiny networks for every editor and purifier."""
    torch.manual_seed(0)
    rest, _ = _pipeline("sd15_rest", "StableDiffusionPipeline", "PNDMScheduler", unet=_unet())
    shutil.copytree(rest, place("sd15"), ignore=shutil.ignore_patterns("vae", "safety_checker"))
    for part in ("unet", "text_encoder"):  # each download has every description, and some weights
        next((rest / part).glob("*.safetensors")).unlink()
    torch.save(_faceid(_unet()), place("faceid"))
    _buffalo()
    kind = "StableDiffusionInpaintPipeline"
    _pipeline("sd15_inpainting", kind, "PNDMScheduler", unet=_unet(in_channels=9))
    kind = "StableDiffusionInstructPix2PixPipeline"
    _pipeline("pix2pix", kind, "EulerAncestralDiscreteScheduler", unet=_unet(in_channels=8))

    sizes = {"addition_time_embed_dim": 4, "projection_class_embeddings_input_dim": 6 * 4 + 16}
    unet = _unet(cross_attention_dim=32, addition_embed_type="text_time", **sizes)
    second = transformers.CLIPTextModelWithProjection(transformers.CLIPTextConfig(**TEXT))
    kind = "StableDiffusionXLPipeline"
    folder, _ = _pipeline(
        "sdxl", kind, "EulerDiscreteScheduler", False, unet=unet, text_encoder_2=second
    )
    next((folder / "vae").glob("*.safetensors")).unlink()
    for name in ("vae", "sdxl_vae"):
        tiny.vae().network.save_pretrained(place(name))

    blocks = ("DownEncoderBlock2D",) * 3, ("UpDecoderBlock2D",) * 3, (4, 4, 4)
    vae = diffusers.AutoencoderKL(3, 3, *blocks, norm_num_groups=2, scaling_factor=0.08333)
    unet, kind = _unet(in_channels=7, num_class_embeds=1000), "StableDiffusionUpscalePipeline"
    folder, index = _pipeline("upscaler", kind, "DDIMScheduler", False, unet=unet, vae=vae)
    diffusers.DDPMScheduler().save_pretrained(folder / "low_res_scheduler")
    index["low_res_scheduler"] = ["diffusers", "DDPMScheduler"]
    (folder / "model_index.json").write_text(json.dumps(index))

    blocks = {"down_block_types": ("DownBlock2D",), "up_block_types": ("UpBlock2D",)}
    unet = diffusers.UNet2DModel(
        32, **blocks, block_out_channels=(8,), norm_num_groups=2, add_attention=False
    )
    unet.save_pretrained(place("face_ddpm"), safe_serialization=False)
    diffusers.DDPMScheduler().save_pretrained(place("face_ddpm"))
    config = transformers.Swin2SRConfig(embed_dim=8, depths=[2], num_heads=[2])
    transformers.Swin2SRForImageSuperResolution(config).save_pretrained(place("swin2sr"))
    fill_vgg16()


def fill_vgg16():
    """The convolutions of VGG-16, which are all that LPIPS reads."""
    from torchvision.models import vgg

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        state = vgg.make_layers(vgg.cfgs["D"]).state_dict(prefix="features.")
    place("vgg16").mkdir()
    save_file(state, place("vgg16") / "model.safetensors")


@torch.random.fork_rng(devices=[])
def fill_face_adapter(full_size):
    """Everything that the swap reads. At full size the VAE is left for the caller to provide."""
    torch.manual_seed(0)
    for name in ("id2token", "image2token"):
        torch.save(filled(f"faceadapter_{name}"), place(name))
    torch.save(filled("faceadapter_arcface"), place("arcface_r100"))
    d3dfr = filled("faceadapter_d3dfr")  # damped, so that the landmarks stay on the face
    torch.save(d3dfr | {key: d3dfr[key] / 5 for key in d3dfr if "fianl" in key}, place("d3dfr"))
    torch.save(filled("bisenet"), place("bisenet"))
    vertices = 35709 if full_size else 68
    sizes = {
        "meanshape": (1, 3 * vertices),
        "idBase": (3 * vertices, 80),
        "exBase": (3 * vertices, 64),
    }
    basis = {
        key: torch.randn(size).numpy() * (0.3 if size[0] == 1 else 0.01)
        for key, size in sizes.items()
    }
    savemat(place("face_basis"), basis | {"keypoints": np.arange(1, 69)}, appendmat=False)

    vision, text = VISION | {"hidden_size": 1280}, TEXT | {"hidden_size": 768}
    if full_size:  # ViT-H/14, and Stable Diffusion 1.5
        vision |= {"patch_size": 14, "intermediate_size": 5120}
        vision |= {"num_hidden_layers": 32, "num_attention_heads": 16}
        text = {"hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12}
        unet = diffusers.UNet2DConditionModel(sample_size=64, cross_attention_dim=768)
    else:
        blocks = {"down_block_types": ("DownBlock2D", "CrossAttnDownBlock2D")}
        unet = _unet(
            cross_attention_dim=768, **blocks, up_block_types=("CrossAttnUpBlock2D", "UpBlock2D")
        )
        tiny.vae().network.save_pretrained(place("vae"))
    controlnet = diffusers.ControlNetModel.from_unet(unet)
    for weight in controlnet.parameters():  # some layers start at zero, and would pass nothing on
        if weight.ndim > 1 and not weight.any():
            torch.nn.init.kaiming_normal_(weight)
    controlnet.half().save_pretrained(place("adapter_swap") / "controlnet")
    encoder = transformers.CLIPVisionModel(transformers.CLIPVisionConfig(**vision))
    encoder.half().save_pretrained(place("adapter_swap") / "vision_encoder")
    unet.half().save_pretrained(place("adapter_unet") / "pretrained_unet")
    encoder = transformers.CLIPTextModel(transformers.CLIPTextConfig(**text))
    _save(encoder, place("sd15") / "text_encoder", "text_model")
    diffusers.PNDMScheduler(**SCHEDULE).save_pretrained(place("sd15") / "scheduler")
