"""Optional dependencies. In the environment that run.py made, one is installed when it is first wanted."""

import importlib
import importlib.util
import subprocess
import sys
from pathlib import Path

_CLONE = Path(__file__).resolve().parents[1]


def require(extra: str, module: str, purpose: str) -> None:
    """Make sure that `module`, which this extra of pyproject.toml brings, can be imported."""
    if importlib.util.find_spec(module):
        return
    if (script := _installer()) is not None:
        subprocess.call([sys.executable, str(script), "install", extra], stdin=subprocess.DEVNULL)
        importlib.invalidate_caches()
        if importlib.util.find_spec(module):
            return
    raise ValueError(f"{purpose}. Install it with: {_command(extra)}")


def _installer() -> Path | None:
    """run.py, if this is its environment. Any other is its owner's to change."""
    environment = Path(sys.prefix).resolve()
    ours = environment == _CLONE / ".venv" and (environment / "installed.sha256").is_file()
    return _CLONE / "run.py" if ours else None


def _command(extra: str) -> str:
    """By the project's folder, since no package index has it."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (_CLONE / "pyproject.toml").is_file():
        return f'{python} -m pip install --editable "{_CLONE}[{extra}]"'
    return f'{python} -m pip install ".[{extra}]" (in your clone of MCTS Lab)'
