"""The BiLSTM in PyTorch, which only this module imports."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cimiao.methods.aplstm.parameters import Parameters
from cimiao.methods.aplstm.windows import Rows

BATCH = 256
FEWEST_STEPS = 20  # In an epoch: a small text is taken in smaller batches.
WARM_UP = 0.05
SIDES = ("_l0", "_l0_reverse")


class BiLstm(nn.Module):
    """Both directions read the whole window, and their last states decide the gap in its middle."""

    def __init__(self, vectors: NDArray, parameters: Parameters) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(vectors, dtype=torch.float32), freeze=False)
        self.lstm = nn.LSTM(parameters.embedding, parameters.hidden, bidirectional=True)
        self.dropout = nn.Dropout(parameters.dropout)
        self.output = nn.Linear(2 * parameters.hidden, 1)

    def forward(self, rows: Tensor) -> Tensor:
        _, (last, _) = self.lstm(self.dropout(self.embedding(rows.T)))
        return self.output(self.dropout(torch.cat([last[0], last[1]], 1)))[:, 0]

    def sides(self, name: str) -> list[Tensor]:
        return [getattr(self.lstm, name + side) for side in SIDES]

    @torch.no_grad()
    def weights(self) -> dict[str, NDArray[np.float16]]:
        tensors = {
            "vectors": self.embedding.weight,
            "input_weights": torch.stack(self.sides("weight_ih")),
            "recurrent_weights": torch.stack(self.sides("weight_hh")),
            "gate_biases": torch.stack(self.sides("bias_ih")) + torch.stack(self.sides("bias_hh")),
            "readout": self.output.weight.reshape(2, -1),
            "bias": self.output.bias,
        }
        return {name: tensor.half().numpy() for name, tensor in tensors.items()}

    @torch.no_grad()
    def restore(self, weights: Mapping[str, NDArray]) -> None:
        for own, stored in {
            "weight_ih": "input_weights",
            "weight_hh": "recurrent_weights",
            "bias_ih": "gate_biases",
        }.items():
            for tensor, array in zip(self.sides(own), weights[stored], strict=True):
                tensor.copy_(torch.tensor(array))
        for tensor in self.sides("bias_hh"):
            tensor.zero_()
        self.output.weight.copy_(torch.tensor(weights["readout"]).reshape(1, -1))
        self.output.bias.copy_(torch.tensor(weights["bias"]))


def fit(
    start: Mapping[str, NDArray], rows: Rows, cuts: NDArray, parameters: Parameters, report: Callable[[float], None]
) -> dict[str, NDArray[np.float16]]:
    """Minimise cross-entropy with an L2 term. `start` has the "vectors", or all the weights of an earlier model."""
    with torch.random.fork_rng([]):
        torch.manual_seed(parameters.seed)
        network = BiLstm(start["vectors"], parameters)
        if "readout" in start:
            network.restore(start)
        windows, labels = torch.tensor(rows.astype(np.int32)), torch.tensor(cuts, dtype=torch.float32)
        size = min(BATCH, math.ceil(len(rows) / FEWEST_STEPS))
        steps = parameters.epochs * math.ceil(len(rows) / size)
        # L2 spares the vectors: it would wipe out those of characters that only the raw text has.
        shrunk: dict[str, Any] = {
            "params": [*network.lstm.parameters(), *network.output.parameters()],
            "weight_decay": parameters.l2,
        }
        optimiser = torch.optim.Adam([shrunk, {"params": [network.embedding.weight]}], fused=True)
        batches = (batch for _ in range(parameters.epochs) for batch in torch.randperm(len(rows)).split(size))
        for step, batch in enumerate(batches):
            for group in optimiser.param_groups:
                group["lr"] = parameters.rate * min((step + 1) / (WARM_UP * steps), 1 - step / steps)
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(network(windows[batch]), labels[batch]).backward()
            optimiser.step()
            report((step + 1) / steps)
    return network.weights()
