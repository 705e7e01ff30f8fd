"""What can be set. Where the paper gives a value, the default is the one that it used for Song ci."""

from dataclasses import dataclass

from cimiao.methods.parameters import parameter


@dataclass(frozen=True)
class Parameters:
    """docs/aplstm.md describes each."""

    support: int = parameter(5, 2, 1_000_000)
    longest: int = parameter(5, 2, 12)
    rule1: str = parameter("all", choices=("all", "literal", "off"))
    low_frequency: int = parameter(2, 1, 1_000_000)
    edge: float = parameter(0.5, 0, 1)
    whole: bool = parameter(False)
    mu: float = parameter(0.51, 0, 1)

    embedding: int = parameter(100, 1, 512, training=True)
    hidden: int = parameter(128, 1, 512, training=True)
    dropout: float = parameter(0.26, 0, 0.9, training=True)
    l2: float = parameter(1e-4, 0, 1, training=True)
    held_out: float = parameter(0.2, 0, 0.5, training=True)
    epochs: int = parameter(8, 1, 1000, training=True)
    rate: float = parameter(0.003, 1e-6, 1, training=True)
    vector_epochs: int = parameter(2, 0, 100, training=True)
    seed: int = parameter(0, 0, 2**32 - 1, training=True)
