"""Windows' way to end a process with all that it has started, also when its parent is killed: a job object."""

import ctypes
import weakref
from typing import Any

CREATE_SUSPENDED = 0x4
"""A process must be created so, or it could start another before it is in the job."""

_KILL_ON_JOB_CLOSE, _EXTENDED_LIMITS = 0x2000, 9
_TERMINATE_SET_QUOTA_RESUME = 0x1 | 0x100 | 0x800  # the rights that are needed to the process
_windows: Any = ctypes  # it has these functions only on Windows


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION of a 64-bit system, with only the field that is set here."""

    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", ctypes.c_uint32), ("others", ctypes.c_uint32 * 31))


class JobObject:
    def __init__(self, process_id: int) -> None:
        """Put a suspended process into a new job, and let it run. Raises an OSError if Windows refuses."""
        job = _kernel32("CreateJobObjectW", None, None)
        # Windows ends the job when this handle closes, which it does itself for a process that is killed.
        self.end = weakref.finalize(self, _kernel32, "CloseHandle", job)
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _kernel32(
            "SetInformationJobObject", job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        process = _kernel32("OpenProcess", _TERMINATE_SET_QUOTA_RESUME, False, process_id)
        try:
            _kernel32("AssignProcessToJobObject", job, process)
            _library("ntdll").NtResumeProcess(process)
        finally:
            _kernel32("CloseHandle", process)


def _kernel32(name: str, *arguments: Any) -> ctypes.c_void_p:
    """Call a function that returns a handle or true, and null or false when it fails."""
    function = getattr(_library("kernel32"), name)
    function.restype = ctypes.c_int  # a handle has only 32 significant bits
    if not (result := function(*arguments)):
        raise _windows.WinError(_windows.get_last_error())
    return ctypes.c_void_p(result)


def _library(name: str) -> Any:
    return _windows.WinDLL(name, use_last_error=True)
