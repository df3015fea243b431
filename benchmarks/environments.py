"""Each peer's own virtual environment, made on first use from `peers/NAME.txt`."""

import shutil
import subprocess
import sys
from pathlib import Path

REQUIREMENTS = Path(__file__).parent / "peers"
ENVIRONMENTS = Path(__file__).parents[1] / ".peers"


def programs_of(peer: str) -> Path:
    """The folder of the environment's programs."""
    wanted, folder = REQUIREMENTS / f"{peer}.txt", ENVIRONMENTS / peer
    installed = folder / wanted.name
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        print(f"Installing {peer} into {folder}.", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        pip = [folder / "bin" / "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--no-compile", "--requirement", wanted], check=True)
        shutil.copy(wanted, installed)
    return folder / "bin"
