"""Run a task in this clone's own environment, on any platform: python tasks.py demo|test|lint"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# What each task installs, and its commands.
TASKS = {
    "demo": (".", ["smt demo"]),
    "test": (".[dev]", ["pytest -n 2 --dist loadfile"]),
    "lint": (".[dev]", ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]),
}


def run(command: str) -> None:
    program, *arguments = command.split()
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
        sys.exit(status)


def install(package: str) -> None:
    """Only if pyproject.toml has changed since the last time."""
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    project = (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / ("dev.toml" if "dev" in package else "core.toml")
    if not installed.exists() or installed.read_bytes() != project:
        run(f"python -m pip install --quiet --editable {package}")
        installed.write_bytes(project)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    package, commands = TASKS[sys.argv[1]]
    install(package)
    for command in commands:
        run(command)
