"""The manual's examples run, and print what it says they do.

A `text` block quotes the starts of lines that the block before it prints. A comment after `print(...)` is its output.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from urllib.parse import unquote

import pytest

from cimiao import Word
from cimiao.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
WORKED = ["README.md", "docs/commands.md", "docs/library.md"]
WORKED += [f"docs/guides/{page.name}" for page in PAGES if page.parent.name == "guides"]
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
NOT_RUN = ("python3 -m venv", "cimiao review")  # One installs, and the other serves until it is stopped.


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def run_shell(code):
    lines = [f'cimiao() {{ {shlex.quote(sys.executable)} -m cimiao "$@"; }}']
    lines += [line for line in code.splitlines() if not line.startswith(NOT_RUN)]
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", "\n".join(lines)], capture_output=True, encoding="utf-8", timeout=300
    )
    assert result.returncode == 0, code + result.stderr
    return result.stdout.splitlines()


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", WORKED)
def test_examples_run_and_print_what_is_quoted(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names, printed, blocks = {}, [], BLOCK.findall(read(page))
    assert blocks
    for language, code in blocks:
        if language == "sh":
            printed = run_shell(code)
        elif language == "python":
            exec(code, names)
            printed = capsys.readouterr().out.splitlines()
            rest = iter(printed)
            assert all(line in rest for line in re.findall(r"print\(.*\)  # (.*)", code)), (code, printed)
        elif language == "text":
            assert all(any(line.startswith(quoted) for line in printed) for quoted in code.splitlines()), (
                code,
                printed,
            )


def test_both_readmes_have_the_same_examples():
    english, chinese = (
        [re.sub(r" +# (?!\[).*", "", code) for _, code in BLOCK.findall(read(page))]
        for page in ("README.md", "README.zh.md")
    )
    assert english == chinese


def test_the_library_page_has_every_field():
    described = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|[^|]*", read("docs/library.md")))))
    assert {field.name for field in fields(Settings)} | set(Word._fields) <= described


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_relative_links_resolve():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", BLOCK.sub("", read(page))):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken, "\n".join(broken)
