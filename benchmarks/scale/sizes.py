"""The inputs, from the paper's study to a hundred times it, and what a step costs on one."""

from dataclasses import dataclass

NAME = "timed"  # of the corpus and of the study


@dataclass(frozen=True)
class Size:
    """A corpus and its study. The human jokes are one of the systems."""

    train: int = 900
    test: int = 100
    systems: int = 5
    setups: int = 40
    raters: int = 5
    design: str = "paper"
    jokes_in_a_setup: int = 1
    triples: int = 3  # for each test joke
    jobs: int = 10


SIZES = {
    "paper": Size(),
    "10x": Size(train=9_000, test=1_000, raters=50, jobs=100),
    "100x": Size(train=90_000, test=10_000, raters=500, jobs=1_000),
    "setups": Size(test=10_000, setups=4_000),
    "crowd": Size(test=1_000, systems=30, raters=1_000, design="once"),
    "long": Size(test=1_000, setups=400, jokes_in_a_setup=20, triples=500),
}


@dataclass(frozen=True)
class Cost:
    step: str
    seconds: float  # of CPU, the database server's included
    queries: int
    megabytes: float  # at the peak, of the whole process

    def __str__(self) -> str:
        return f"{self.seconds:.2f}, {self.queries}, {self.megabytes:.0f}"
