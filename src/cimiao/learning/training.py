"""Make a model from segmented text."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from inspect import signature
from typing import Any

from cimiao.atomic import check_output
from cimiao.corpus.passages import Reading
from cimiao.corpus.readers import list_files
from cimiao.errors import CimiaoError
from cimiao.learning.sentences import as_list, read_raw, read_sentences
from cimiao.methods.parameters import defaults_of, settle
from cimiao.methods.storage import check_method, load_model, model_files, save_model
from cimiao.settings import PathName, Progress


def train(
    paths: PathName | Iterable[PathName],
    output: PathName,
    *,
    method: str | None = None,
    base: PathName | None = None,
    parameters: Mapping[str, object] | None = None,
    raw: PathName | Iterable[PathName] = (),
    text_field: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Train on segmented files, from scratch or from `base` ("classical", "modern" or a file), and write `output`.

    `raw` names unsegmented files, for a method that learns character vectors; `text_field` is for those.
    """
    check_method(method)
    if base == "auto":
        raise CimiaoError('the model to start from is "classical", "modern" or a file')
    named = as_list(paths)
    files, bases = list_files(named), list(model_files(base, method).values()) if base else []
    raw_files = list_files(raw := as_list(raw))
    check_output(output, [*files, *raw_files, *bases])
    start = load_model(bases[0]) if bases else None
    method = start.method if start else method or "crf"
    settled = settle(method, getattr(start, "parameters", defaults_of(method)), parameters or {}, training=True)
    extras: dict[str, Any] = {"parameters": settled} if settled else {}
    training = import_module(f"cimiao.methods.{method}.training")
    if raw:
        if "raw" not in signature(training.train).parameters:
            raise CimiaoError(f"the method {method} learns nothing from raw text; only aplstm does")
        if not raw_files:
            raise CimiaoError(f"{raw[0]}: holds no files to read")
        extras["raw"] = read_raw(raw_files, Reading(text_field, encoding))
    sentences = read_sentences(files or named, encoding)
    save_model(training.train(sentences, start, progress or (lambda *_: None), **extras), output)
