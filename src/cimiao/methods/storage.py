"""Model files: arrays and JSON in safetensors, with a format number and a checksum. Loading one runs no code."""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from cimiao.atomic import replacing
from cimiao.errors import CimiaoError
from cimiao.methods.parameters import settle
from cimiao.methods.protocol import Model
from cimiao.settings import METHODS, VARIETIES, PathName

FORMAT = 1
BUNDLED = Path(__file__).parents[1] / "models"
CLASSES = {"crf": "CrfModel", "aplstm": "AplstmModel", "xmseg": "XmsegModel"}


def bundled_file(method: str, variety: str) -> Path:
    return BUNDLED / f"{method}-{variety}.safetensors"


def check_method(method: str | None) -> None:
    if method not in (None, *METHODS):
        raise CimiaoError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")


def model_files(model: PathName, method: str | None) -> dict[str, str]:
    """The files that `model` may stand for, by the name to report. Only "auto" can stand for more than one."""
    check_method(method)
    if model not in ("auto", *VARIETIES):
        if not Path(model).is_file():
            raise CimiaoError(f"{model}: no such model file; the bundled models are {' and '.join(VARIETIES)}")
        if method not in (None, actual := load_model(model).method):
            raise CimiaoError(f"{model}: is a model of the method {actual}, not {method}")
        return {os.fspath(model): str(Path(model).resolve())}
    files = {variety: str(path) for variety in VARIETIES if (path := bundled_file(method or "crf", variety)).exists()}
    if model != "auto" and model not in files:
        raise CimiaoError(f"{method} comes with no {model} model; use {' or '.join(files)}, or train one")
    return files if model == "auto" else {str(model): files[str(model)]}


def checksum(arrays: Mapping[str, NDArray], settings: str) -> int:
    total = zlib.crc32(settings.encode())
    for name in sorted(arrays):
        total = zlib.crc32(arrays[name].data, total)
    return total


def save_model(model: Model, path: PathName) -> None:
    arrays, settings = model.to_arrays()
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"format": FORMAT, "method": model.method, "settings": settings}
    header["checksum"] = checksum(arrays, json.dumps(settings))
    with replacing(path) as stream:
        stream.write(save(arrays, {"cimiao": json.dumps(header)}))


def load_model(path: PathName, parameters: Mapping[str, object] | None = None) -> Model:
    """Models never change, so everything in a process that names the same file and values shares one."""
    try:
        status = Path(path).stat()
        model: Any = _load(os.fspath(path), (status.st_ino, status.st_size, status.st_mtime_ns))
    except CimiaoError:
        raise
    except OSError as error:
        raise CimiaoError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (
        SafetensorError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise CimiaoError(f"{path}: is damaged, or is no cimiao model ({error})") from error
    if not parameters:
        return model
    return _with_parameters(model, settle(model.method, getattr(model, "parameters", None), parameters))


@lru_cache(maxsize=6)
def _with_parameters(model: Any, parameters: Any) -> Model:
    return replace(model, parameters=parameters)


@lru_cache(maxsize=6)
def _load(path: str, _stamp: tuple[int, ...]) -> Model:
    with safe_open(path, "numpy") as stored:
        header = json.loads((stored.metadata() or {})["cimiao"])
        if header["format"] != FORMAT:
            raise CimiaoError(f"{path}: has model format {header['format']}, and this cimiao reads format {FORMAT}")
        arrays = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
    if checksum(arrays, json.dumps(header["settings"])) != header["checksum"]:
        raise ValueError("its checksum is wrong")
    name = CLASSES[header["method"]]
    return getattr(import_module(f"cimiao.methods.{header['method']}.model"), name).from_arrays(
        arrays, header["settings"]
    )
