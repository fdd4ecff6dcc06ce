"""Where the product's own files live."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

_PACKAGE = Path(__file__).parent

BUILT = _PACKAGE / "built"
# The wheel carries profiles/ inside the package; a checkout has it beside the package.
PROFILES = _PACKAGE / "profiles" if (_PACKAGE / "profiles").is_dir() else _PACKAGE.parent / "profiles"
DEFAULT_RESULTS = Path("cryptoenergy-results")


def cache_dir(name: str) -> Path:
    """A folder for files that can be fetched or built again."""
    return _made(os.environ.get("CRYPTOENERGY_CACHE") or platformdirs.user_cache_dir("cryptoenergy"), name)


def data_dir(name: str) -> Path:
    """A folder for the user's own state: added providers, the signing key, calibrations, locks."""
    return _made(os.environ.get("CRYPTOENERGY_HOME") or platformdirs.user_data_dir("cryptoenergy"), name)


def name_for(text: str) -> str:
    """A safe file name that stands for any text."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file so that a crash or a full disk leaves the old content or the new, never a part."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        with scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _made(root: str, name: str) -> Path:
    folder = Path(root) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
