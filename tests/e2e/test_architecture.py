"""The #include lines point the way that docs/architecture.md says."""

import re

from tool import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
FREESTANDING = {"limits.h", "stdbool.h", "stddef.h", "stdint.h", "string.h", "arm_mve.h"}


def rows(top):
    """Maps each folder in the page's table for `top` to its row, from 0 at the head."""
    table = PAGE.split(f"| In `{top}/` |")[1].split("\n\n")[0].splitlines()[2:]
    cells = [re.findall(r"`(\w+)", line.split("|")[1]) for line in table]
    return {name: row for row, names in enumerate(cells) for name in names}


def includes(top):
    """Yields each source's folder within `top`, its path, and each header that it names."""
    for path in sorted((ROOT / top).rglob("*")):
        if path.suffix in (".c", ".h", ".S", ".inc"):
            for header in re.findall(r'^#\s*include [<"](.*?)[>"]', path.read_text(), re.MULTILINE):
                yield path.relative_to(ROOT / top).parts[0], path, header


def test_the_tables_name_every_folder():
    for top in ("tool", "firmware", "core"):
        folders = {path.name for path in (ROOT / top).iterdir() if path.is_dir()}
        assert set(rows(top)) == folders - {"toolchain"}


def test_a_module_uses_only_those_in_lower_rows():
    wrong = []
    for top in ("tool", "firmware"):
        row = rows(top)
        for module, path, header in includes(top):
            used = header.split("/")[0]
            if used == ".." or (used in row and used != module and row[used] <= row[module]):
                wrong.append(f"{path.relative_to(ROOT)}: {header}")
    assert wrong == []


def test_the_core_uses_only_itself_and_freestanding_headers():
    def is_own(module, path, header):
        beside = "/" not in header and (path.parent / header).exists()
        return beside or header.startswith(("janken/", f"{module}/"))

    wrong = [
        f"{path.relative_to(ROOT)}: {header}"
        for module, path, header in includes("core")
        if header not in FREESTANDING and not is_own(module, path, header)
    ]
    assert wrong == []
