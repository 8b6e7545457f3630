"""Hands settings.ini, which owns the version and the dependencies, to setuptools."""

from configparser import ConfigParser

from setuptools import find_packages, setup

ini = ConfigParser(interpolation=None)
ini.read("settings.ini", encoding="utf-8")
settings = ini["DEFAULT"]

setup(
    version=settings["version"],
    install_requires=settings["requirements"].split(),
    extras_require={
        key.removesuffix("_requirements"): value.split()
        for key, value in settings.items()
        if key.endswith("_requirements")
    },
    entry_points={
        "console_scripts": settings["console_scripts"].split(),
        "nbdev": ["facedefense=facedefense._modidx:d"],
    },
    packages=[*find_packages(include=["facedefense*"]), "facedefense.runs"],
    package_dir={"facedefense.runs": "nbs/runs"},  # shipped for `facedefense run`, with no copy
    package_data={"facedefense": ["py.typed"], "facedefense.runs": ["*.ipynb"]},
)
