"""What the user decides: the conditions that all runs share, and which runs there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphspeak.chat.experiment import paper
from graphspeak.chat.experiment.control import CONTROL
from graphspeak.chat.steering.baselines import BASELINES
from graphspeak.chat.systems import (
    DEFAULT_SYSTEM,
    EXPERIMENT_PRESET,
    SYSTEMS,
    Settings,
    settings_of,
)
from graphspeak.graph.settings import PAPER, GraphSettings
from graphspeak.learning.settings import change_settings
from graphspeak.storage.errors import GraphspeakError

COMPARED = ("enhanced", "base")
COMPARED_SEEDS = 3


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The same for every run in one experiment's folder."""

    corpus: Sequence[Path]
    dev: Path | None = None
    test: Path | None = None
    base: Path | None = None
    vectors: Path | None = None
    preset: str = EXPERIMENT_PRESET
    changes: Sequence[str] = ()
    """To the preset's settings, each as `name=value`."""
    graph_changes: Sequence[str] = ()
    steps: int | None = None
    """None for one pass over the training pairs."""

    def __post_init__(self) -> None:
        _ = self.settings, self.graph_settings  # A wrong name fails before any corpus is read.

    @property
    def settings(self) -> Settings:
        """Those of the paper's own system, from which the others depart."""
        return settings_of("enhanced", self.preset, self.changes)

    @property
    def graph_settings(self) -> GraphSettings:
        defaults = PAPER if self.preset == "paper" else GraphSettings()
        return change_settings(defaults, self.graph_changes)


@dataclass(frozen=True)
class Job:
    system: str
    seed: int

    def __str__(self) -> str:
        return f"{self.system}, seed {self.seed}"


@dataclass(frozen=True, kw_only=True)
class Options:
    """Which runs are wanted, and how they are made. These may change from one call to the next."""

    systems: Sequence[str] = ()
    """By default, the paper's that need no download, this project's own, and the control."""
    seeds: int | None = None
    """By default, three for base against enhanced, and one for the rest."""
    pretrained: Mapping[str, str] = field(default_factory=dict)
    """For a pretrained baseline, another model or folder to begin with."""
    fine_tune_steps: int = 500
    workers: int = 1
    device: str | None = None
    meteor: bool = True

    def __post_init__(self) -> None:
        for names, known in (
            (self.systems, [*SYSTEMS, CONTROL, *BASELINES]),
            (self.pretrained, BASELINES),
        ):
            if unknown := [name for name in names if name not in known]:
                raise GraphspeakError(
                    f"there is no system '{unknown[0]}'", remedy=f"choose from {', '.join(known)}"
                )

    def jobs(self) -> list[Job]:
        """Every system's first seed in the order given, then the second seeds, and so on."""
        of_paper = [system for system in SYSTEMS if system in paper.SYSTEMS]
        systems = self.systems or [*of_paper, DEFAULT_SYSTEM, CONTROL]
        jobs = (Job(system, seed) for system in systems for seed in range(self._seeds(system)))
        return sorted(dict.fromkeys(jobs), key=lambda job: job.seed)

    def _seeds(self, system: str) -> int:
        if system in BASELINES and not BASELINES[system].fine_tuned:
            return 1  # It is not trained and decodes greedily, so a seed changes nothing.
        return self.seeds or (COMPARED_SEEDS if system in COMPARED else 1)
