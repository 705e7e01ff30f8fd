"""Make a model from segmented text."""

from collections.abc import Iterable
from importlib import import_module

from cimiao.atomic import check_output
from cimiao.corpus.readers import list_files
from cimiao.errors import CimiaoError
from cimiao.learning.sentences import read_sentences
from cimiao.methods.storage import load_model, model_files, save_model
from cimiao.settings import METHODS, PathName, Progress


def train(
    paths: PathName | Iterable[PathName],
    output: PathName,
    *,
    method: str | None = None,
    base: PathName | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Train on segmented files, from scratch or from `base` ("classical", "modern" or a file), and write `output`."""
    if method not in (None, *METHODS):
        raise CimiaoError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if base == "auto":
        raise CimiaoError('the model to start from is "classical", "modern" or a file')
    named = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    files, bases = list_files(named), list(model_files(base, method).values()) if base else []
    check_output(output, [*files, *bases])
    start = load_model(bases[0]) if bases else None
    training = import_module(f"cimiao.methods.{start.method if start else method or 'crf'}.training")
    save_model(training.train(read_sentences(files or named, encoding), start, progress or (lambda *_: None)), output)
