from dataclasses import dataclass

import pytest

import cimiao
from cimiao.methods.parameters import parameter, settle


@dataclass(frozen=True)
class Parameters:
    order: int = parameter(2, 1, 5)
    local_weight: float = parameter(0.5, 0, 9)
    local: bool = parameter(True)
    escape: str = parameter("C", choices="ABCD")
    epochs: int = parameter(3, 1, 9, training=True)


def test_text_and_values_are_read_alike():
    wanted = Parameters(4, 2.0, False, "D")
    assert settle("m", Parameters(), {"order": "4", "local-weight": "2", "local": "no", "escape": "d"}) == wanted
    assert settle("m", Parameters(), {"order": 4, "local_weight": 2, "local": False, "escape": "D"}) == wanted
    assert settle("m", Parameters(), {"epochs": 5}, training=True).epochs == 5


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"oder": 1}, "m has no parameter 'oder'; choose from order, local_weight, local, escape$"),
        ({"order": 2.5}, "order is a whole number from 1 to 5, not 2.5"),
        ({"order": "6"}, "order is a whole number from 1 to 5"),
        ({"local_weight": "nan"}, "is a number from 0 to 9"),
        ({"local": "maybe"}, "true or false"),
        ({"escape": "AB"}, "one of A, B, C, D"),
        ({"epochs": 5}, "epochs is fixed when a model is trained"),
    ],
)
def test_a_bad_parameter_is_refused_with_what_would_do(given, message):
    with pytest.raises(cimiao.CimiaoError, match=message):
        settle("m", Parameters(), given)


@pytest.mark.parametrize("arguments", [["discover"], ["segment"], ["evaluate"], ["train", "-o", "m"]])
def test_the_default_method_has_none(command, write, arguments):
    result = command(*arguments, write("a.txt", ["你 好"]), "--set", "order=3")
    assert (result.returncode, result.stderr) == (
        1,
        "cimiao: the method crf has no parameters, so order cannot be set\n",
    )


def test_an_assignment_needs_its_sign(command, write):
    assert "--set takes NAME=VALUE, not 'order'" in command("discover", write("a.txt", "好"), "--set", "order").stderr


def test_raw_text_is_refused_where_it_would_do_nothing(write, tmp_path):
    with pytest.raises(cimiao.CimiaoError, match="crf learns nothing from raw text"):
        cimiao.train(write("a.txt", ["你 好"]), tmp_path / "m", raw=write("raw.txt", "你好"))
