import ast
import re
from pathlib import Path

from crfcoref.training.stages import GROUPS, stages_of

ROOT = Path(__file__).parents[1]


def layers():
    """Each package's row in the manual's table, from the top."""
    section = (ROOT / "docs" / "design.md").read_text("utf-8").partition("## Packages")[2].partition("##")[0]
    rows = [
        re.findall(r"`([\w.]+)`", line.split("|")[1])
        for line in section.splitlines()
        if line.startswith("| `")
    ]
    return {name: depth for depth, names in enumerate(rows) for name in names}


def test_imports_point_one_way():
    depths = layers()

    def depth(parts):
        return depths.get(".".join(parts[1:3]), depths[parts[1]])

    upward = []
    for path in (ROOT / "crfcoref").rglob("*.py"):
        module = path.relative_to(ROOT).with_suffix("").parts
        if not module[1].startswith("__"):
            for node in ast.parse(path.read_text("utf-8")).body:
                own = isinstance(node, ast.ImportFrom) and node.module.startswith("crfcoref.")
                if own and depth(node.module.split(".")) < depth(module):
                    upward.append(f"{path.relative_to(ROOT)} imports {node.module}")
    assert not upward, "\n".join(upward)


def test_the_design_names_every_stage():
    page = (ROOT / "docs" / "design.md").read_text("utf-8")
    assert [stage for stage in stages_of(*GROUPS.keys() - {"added"}) if f"`{stage}`" not in page] == []


def test_the_design_names_only_what_is_there():
    page, package = (ROOT / "docs" / "design.md").read_text("utf-8"), ROOT / "crfcoref"
    files = re.findall(r"`([\w/]+\.py)`", page)
    assert files and [file for file in files if not (package / file).is_file()] == []
    homes = [package / name.replace(".", "/") for name in layers()]
    assert [home.name for home in homes if not (home.is_dir() or home.with_suffix(".py").is_file())] == []
