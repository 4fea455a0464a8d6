"""Looking for a secret as a curious reader would: under any base 64 and compression."""

import base64
import contextlib
import re
import zlib

KEY = "not-a-real-key-5521"


def holds(data, secret, depth=3):
    if secret.encode() in data:
        return True
    for run in re.findall(rb"[\w+/-]{24,300000}", data) if depth else ():
        with contextlib.suppress(ValueError):
            inner = base64.b64decode(run.replace(b"-", b"+").replace(b"_", b"/") + b"==")
            with contextlib.suppress(zlib.error):
                inner = zlib.decompress(inner, 47)
            if holds(inner, secret, depth - 1):
                return True
    return False


def files_holding(folder, secret):
    texts = (file for file in folder.rglob("*") if file.suffix in {".html", ".json", ".ipynb"})
    return sorted(file.name for file in texts if holds(file.read_bytes(), secret))
