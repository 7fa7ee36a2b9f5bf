"""Optional dependencies. In the environment that run.py made, one is installed when it is first wanted."""

import importlib
import importlib.util
import platform
import subprocess
import sys
from pathlib import Path

_CLONE = Path(__file__).resolve().parents[2]
_WITHOUT_JAX = {("darwin", "x86_64"): "Intel Macs", ("win32", "ARM64"): "Windows on ARM"}


def require(extra: str, module: str, purpose: str) -> None:
    """Make sure that `module`, which this extra of pyproject.toml brings, can be imported."""
    if importlib.util.find_spec(module):
        return
    if not unavailable(extra) and (script := _installer()) is not None:
        subprocess.call([sys.executable, "-P", str(script), "install", extra], stdin=subprocess.DEVNULL)
        importlib.invalidate_caches()
        if importlib.util.find_spec(module):
            return
    raise ValueError(advice(extra, purpose))


def advice(extra: str, purpose: str) -> str:
    """What to tell a user who lacks this extra."""
    if reason := unavailable(extra):
        return f"{purpose}, and {reason}"
    return f"{purpose}. Install it with: {_command(extra)}"


def unavailable(extra: str) -> str:
    """Why it cannot be installed on this computer, if it cannot. pyproject.toml has the same conditions."""
    computer = _WITHOUT_JAX.get((sys.platform, platform.machine()))
    return f"JAX is not available for {computer}" if computer and extra == "learn" else ""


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
