"""Turns a notebook's exported cells into the site's reference.

nbdev's own entries come out in reverse order and lose the comments on a dataclass's fields. These
are cut from the source as it is written, so building the site runs no notebook.
"""

import ast

from fastcore.nbio import mk_cell
from nbdev.process import Processor

DEFINITIONS = ast.FunctionDef | ast.ClassDef


def outline(node, lines):
    """The lines of a definition, without function bodies or private methods."""
    start = min(each.lineno for each in [node, *node.decorator_list]) - 1
    if isinstance(node, ast.FunctionDef):
        first = node.body[0]
        end = first.end_lineno if ast.get_docstring(node) else max(first.lineno - 1, node.lineno)
        return lines[start:end]
    methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
    fields = [each for each in node.body if each not in methods]
    kept = lines[start : max((each.end_lineno for each in fields), default=node.lineno)]
    for method in methods:
        if not method.name.startswith("_") or method.name in ("__init__", "__call__"):
            kept += ["", *outline(method, lines)]
    return kept


def block(lines):
    return "\n".join(["````python", *lines, "````"])


def entries(source, in_full):
    """Markdown for one exported cell. `#| exports` shows it whole; `#| export` folds it away."""
    body, lines, parts = ast.parse(source).body, source.splitlines(), []
    if all(isinstance(node, ast.Import | ast.ImportFrom | ast.Expr) for node in body):
        return ""
    for node in (node for node in body if isinstance(node, DEFINITIONS)):
        inner = [f"{node.name}.{each.name}" for each in node.body if isinstance(each, DEFINITIONS)]
        names = [node.name, *inner]  # where nbdev's links lead
        parts.append("".join(f'<span id="{name.lower()}"></span>' for name in names))
        if not in_full and not node.name.startswith("_"):
            parts += [f"### {node.name} {{#about-{node.name}}}", block(outline(node, lines))]
    if in_full:
        return "\n\n".join([*parts, block(lines)])
    return "\n\n".join([*parts, "<details><summary>Source</summary>", block(lines), "</details>"])


class Reference(Processor):
    def end(self):
        for index, cell in enumerate(self.nb.cells):
            asked = getattr(cell, "directives_", {}).keys()
            if cell.cell_type == "code" and asked & {"export", "exports", "default_exp"}:
                source = "".join(x for x in cell.source.splitlines(True) if not x.startswith("#|"))
                self.nb.cells[index] = mk_cell(entries(source, "exports" in asked), "markdown")
