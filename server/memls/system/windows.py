"""What Windows knows of a file and `os.stat` does not tell. Only Windows imports this."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 7, 3, 0x02000000
_BASIC_INFORMATION = 0
_NO_HANDLE = wintypes.HANDLE(-1).value
_TICKS_BEFORE_1970 = 116_444_736_000_000_000

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateFileW.restype = wintypes.HANDLE


class _BasicInformation(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("created", "read", "written", "changed")),
        ("attributes", wintypes.DWORD),
    )


def change_time(path: str) -> int | None:
    """In nanoseconds, as `st_ctime_ns` is elsewhere. None if the disk keeps no such time, as FAT does not."""
    opened = _kernel.CreateFileW(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
    if opened == _NO_HANDLE:
        return None
    handle, found = wintypes.HANDLE(opened), _BasicInformation()
    try:
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFORMATION, ctypes.byref(found), ctypes.sizeof(found))
    finally:
        _kernel.CloseHandle(handle)
    return (int(found.changed) - _TICKS_BEFORE_1970) * 100 if found.changed else None
