"""A method's own parameters: `--set NAME=VALUE`, or `parameters={...}`.

A method that has any declares them as the frozen dataclass `Parameters` in its module `parameters`, each field made
by `parameter`. Its model is a dataclass (eq=False) with them in the field `parameters`, and its `train` takes them by
that keyword. What is set in training is stored, and so becomes that model's default.
"""

from collections.abc import Mapping, Sequence
from dataclasses import Field, field, fields, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from cimiao.errors import CimiaoError

SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def parameter(
    default: Any, least: float = 0, most: float = 1, *, choices: Sequence[str] = (), training: bool = False
) -> Any:
    """A switch, a whole number, a number or one of `choices`, as `default` is. `training` ones are fixed afterwards."""
    return field(default=default, metadata={"least": least, "most": most, "choices": choices, "training": training})


def defaults_of(method: str) -> Any:
    """None for a method that has no parameters."""
    module = f"cimiao.methods.{method}.parameters"
    return import_module(module).Parameters() if find_spec(module) else None


def describe(declared: Field) -> str:
    if isinstance(declared.default, bool):
        return "true or false"
    if isinstance(declared.default, str):
        return f"one of {', '.join(declared.metadata['choices'])}"
    noun = "a whole number" if isinstance(declared.default, int) else "a number"
    return f"{noun} from {declared.metadata['least']} to {declared.metadata['most']}"


def read_value(declared: Field, given: object) -> Any:
    """None where `given`, as a value or as text, is not one that the parameter takes."""
    text, rules = str(given).strip().lower(), declared.metadata
    if isinstance(declared.default, bool):
        return SWITCHES.get(text)
    if isinstance(declared.default, str):
        return next((choice for choice in rules["choices"] if choice.lower() == text), None)
    try:
        number = int(text) if isinstance(declared.default, int) else float(text)
    except ValueError:
        return None
    return number if rules["least"] <= number <= rules["most"] else None


def settle(method: str, current: Any, given: Mapping[str, object], training: bool = False) -> Any:
    """`current`, a method's Parameters or None, with the `given` values."""
    if not given:
        return current
    if current is None:
        raise CimiaoError(f"the method {method} has no parameters, so {next(iter(given))} cannot be set")
    declared = {one.name: one for one in fields(current) if training or not one.metadata["training"]}
    values = {}
    for spelt, value in given.items():
        if (name := str(spelt).replace("-", "_")) not in declared:
            fixed = any(one.name == name for one in fields(current))
            fault = f"{spelt} is fixed when a model is trained" if fixed else f"{method} has no parameter {spelt!r}"
            raise CimiaoError(f"{fault}; choose from {', '.join(declared)}")
        values[name] = read_value(declared[name], value)
        if values[name] is None:
            raise CimiaoError(f"{spelt} is {describe(declared[name])}, not {value!r}")
    return replace(current, **values)


def stored_parameters(method: str, stored: Mapping[str, object]) -> Any:
    """The parameters in a model file, held to the same rules. For `from_arrays`, so it raises ValueError."""
    try:
        return settle(method, defaults_of(method), dict(stored), training=True)
    except CimiaoError as error:
        raise ValueError(str(error)) from None
