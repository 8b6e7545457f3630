"""Writes README.md from the prose and the stored Markdown outputs of nbs/index.ipynb."""

import re
from pathlib import Path

import nbformat

parts = ["<!-- Generated from nbs/index.ipynb by `make readme`. -->"]
for cell in nbformat.read("nbs/index.ipynb", 4).cells:
    if cell.cell_type == "markdown":
        parts.append(cell.source)
    parts += [output.data["text/markdown"] for output in cell.get("outputs", [])]
text = re.sub(r"\]\((?!https?:|#)", "](nbs/", "\n\n".join(parts))  # links start from nbs/
Path("README.md").write_text(f"{text}\n", encoding="utf-8", newline="\n")
