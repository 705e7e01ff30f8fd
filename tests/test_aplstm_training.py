import logging
import random

import numpy as np
import pytest

import cimiao
from cimiao.methods.aplstm.network import log_odds
from cimiao.methods.aplstm.vectors import learn_pairs, word2vec
from cimiao.methods.aplstm.windows import PADDING
from cimiao.methods.storage import bundled_file, load_model

torch = pytest.importorskip("torch")

TINY = {"embedding": 7, "hidden": 13, "epochs": 4, "rate": 0.03}
WORDS = ["甲乙", "丙丁戊", "己", "庚辛", "壬", "子丑"]


@pytest.fixture
def segmented(write):
    chance = random.Random(0)
    return write("cut.txt", [" ".join([*chance.choices(WORDS, k=6), "。"]) for _ in range(150)])


def test_a_tiny_model_learns_its_language(segmented, write, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("cimiao"), "propagate", True)
    caplog.set_level(logging.INFO, "cimiao")
    raw, parameters = write("raw.txt", ["寅卯寅卯寅卯"]), TINY | {"support": 3}
    cimiao.train(segmented, tmp_path / "m", method="aplstm", parameters=parameters, raw=raw)
    assert "On the 30 held-out sentences" in caplog.text
    assert cimiao.evaluate(segmented, model=tmp_path / "m").words.f1 > 99
    model = load_model(tmp_path / "m")
    assert ord("寅") in model.characters
    assert (model.parameters.support, model.weights["readout"].shape) == (3, (2, 13))


def test_the_seed_decides_the_model(segmented, tmp_path):
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        cimiao.train(segmented, tmp_path / name, method="aplstm", parameters=TINY | {"seed": seed, "epochs": 1})
    a, b, c = (load_model(tmp_path / name).weights["readout"].tobytes() for name in "abc")
    assert a == b != c


def test_inference_equals_pytorch():
    from cimiao.methods.aplstm.fitting import BiLstm

    model = load_model(bundled_file("aplstm", "classical"))
    reference = BiLstm(model.weights["vectors"], model.parameters).eval()
    reference.restore(model.weights)
    chance = np.random.default_rng(0)
    rows = np.concatenate([chance.integers(0, top, (700, 4)) for top in (5, len(model.weights["vectors"]))])
    wanted = reference(torch.tensor(rows)).detach().numpy()
    assert log_odds(model.network, rows.astype(np.uint16)) == pytest.approx(wanted, abs=1e-3)
    assert all(np.array_equal(array, model.weights[name]) for name, array in reference.weights().items())


def test_training_goes_on_from_a_model(write, tmp_path):
    lessons = write("cut.txt", ["东 风 吹 𠀀𠀁 。"] * 20)
    cimiao.train(lessons, tmp_path / "m", method="aplstm", base="classical", parameters={"epochs": 2})
    assert cimiao.Segmenter(tmp_path / "m").cut("东风吹𠀀𠀁。柳絮") == ["东", "风", "吹", "𠀀𠀁", "。", "柳絮"]
    with pytest.raises(cimiao.CimiaoError, match="hidden is 128 in the model to start from"):
        cimiao.train(lessons, tmp_path / "n", base=tmp_path / "m", parameters={"hidden": 5})
    with pytest.raises(cimiao.CimiaoError, match="raw text is for a new model"):
        cimiao.train(lessons, tmp_path / "n", base=tmp_path / "m", raw=lessons)


def test_text_with_no_gap_to_learn_is_refused(write, tmp_path):
    with pytest.raises(cimiao.CimiaoError, match="nothing to learn"):
        cimiao.train(write("cut.txt", ["a b c"]), tmp_path / "m", method="aplstm")


def test_a_word2vec_step_is_the_gradient_of_its_loss():
    vectors, contexts = np.random.default_rng(0).normal(size=(2, 4, 9)).astype(np.float32)
    own, others = (torch.tensor(array, requires_grad=True) for array in (vectors, contexts))
    torch.nn.functional.logsigmoid(others[[2, 0, 3]] @ own[1] * torch.tensor([1, -1, -1])).sum().backward()
    learn_pairs(vectors, contexts, np.array([1], np.uint16), np.array([[2, 0, 3]], np.uint16), np.float32(0.1))
    for array, tensor in ((vectors, own), (contexts, others)):
        assert array == pytest.approx((tensor + 0.1 * tensor.grad).detach().numpy(), abs=1e-4)


def test_characters_with_the_same_neighbours_get_near_vectors():
    chance = np.random.default_rng(0)
    families = chance.integers(0, 3, (30_000, 1))
    text = np.column_stack([2 + 4 * families + chance.integers(0, 4, (30_000, 4)), np.full(30_000, PADDING)])
    vectors = word2vec(text.ravel().astype(np.uint16), (14, 8), 2, chance, lambda _: None)[2:]
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    assert (np.argsort(distances)[:, :4] // 4 == np.arange(12)[:, None] // 4).all()
