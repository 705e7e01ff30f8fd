import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def frames(word):
    """Six lines that use `word` among different neighbours."""
    sides = [
        ("我买了", "很划算"),
        ("他想要", "都说好"),
        ("店里有", "才上市"),
        ("别错过", "也不错"),
        ("快来试", "确实香"),
        ("她爱喝", "卖完啦"),
    ]
    return [f"{left}{word}{right}。" for left, right in sides]


@pytest.fixture(scope="session", name="frames")
def frames_fixture():
    return frames


@pytest.fixture
def write(tmp_path):
    """Write lines, text or bytes to a file in the test's folder, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "".join(f"{line}\n" for line in content) if isinstance(content, list) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def command(tmp_path):
    """Run cimiao in the test's folder."""

    def command(*arguments, stdin="", env=(), **options):
        return subprocess.run(
            [sys.executable, "-m", "cimiao", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / ".cache")} | dict(env),
            timeout=300,
            **options,
        )

    return command
