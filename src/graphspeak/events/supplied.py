"""Entities that come with the input: the model's type for each, and what is left to predict."""

import functools
import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from graphspeak.events.document import Document, Entity
from graphspeak.events.options import ExtractionOptions
from graphspeak.storage.errors import GraphspeakError
from graphspeak.storage.reading import open_source
from graphspeak.storage.tables import fold_name, read_rows

logger = logging.getLogger(__name__)

UNUSED = "-"
"""In a table of types: keep such entities, but hide them from the model."""

_GENE = ("Gene_or_gene_product", "Protein", "Gene")
_CHEMICAL = ("Simple_chemical", "Chemical")
_DISEASE = ("Pathological_formation", "Cancer", "Disease")
_ORGANISM = ("Organism", "Species")
_NCBI_DISEASES = ("specificdisease", "diseaseclass", "modifier", "compositemention")
_TYPES = {
    **dict.fromkeys(["gene", "protein", "geneorgeneproduct", "genefamily", "ggp"], _GENE),
    **dict.fromkeys(["chemical", "chemicalentity", "simplechemical", "drug"], _CHEMICAL),
    **dict.fromkeys(["disease", "diseaseorphenotypicfeature", *_NCBI_DISEASES], _DISEASE),
    **dict.fromkeys(["species", "organism", "organismtaxon", "taxon"], _ORGANISM),
    **dict.fromkeys(["cellline", "celltype"], ("Cell",)),
}
"""For each common name, folded, the model types that can stand for it, the best first."""
_PARTIAL = {"cellline"}
"""Names that cover too little of their model type for the rest to go unpredicted."""
_VOCABULARIES = (
    {"chemical", "disease"},
    {"gene", "chemical", "disease", "species", "cellline"},
    {
        "geneorgeneproduct",
        "chemicalentity",
        "diseaseorphenotypicfeature",
        "organismtaxon",
        "cellline",
    },
)
"""What BC5CDR, PubTator and BioRED mark."""
_CANCER = re.compile(
    r"cancer|tumou?r|neoplas|malignan|metasta|leuka?emi|(?<!\bc)(?<!glauc)omas?\b", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Supplied:
    entities: tuple[Entity, ...]
    """The entities that stay in the output, unchanged."""
    model_types: Mapping[str, str]
    """By entity id, for those that the model can use."""
    to_predict: frozenset[str]
    """The model's entity types that it is to find itself."""


def supplied_entities(
    document: Document,
    options: ExtractionOptions,
    *,
    model_types: Collection[str],
    given_types: Collection[str],
) -> Supplied:
    """What a model takes from a document. `given_types` are those that its training had given."""
    table = _TypeTable(options.entity_types, model_types)
    kept = tuple(e for e in document.entities if e.given and options.entities != "predict")
    usable = {entity.id: found for entity in kept if (found := table.type_of(entity))}
    if options.entities == "given":
        marked = set(given_types)
    else:
        marked = table.marked({entity.type for entity in kept if entity.id in usable}, given_types)
    return Supplied(entities=kept, model_types=usable, to_predict=frozenset(model_types) - marked)


def as_gold(documents: Sequence[Document]) -> list[Document]:
    """Annotated documents, in which the entities that a model once predicted count as given.

    A curator who corrects a model's output leaves most of its entities as they are. The types
    that the corpus itself makes part of the answer, in `.a2` files, stay so.
    """
    asked = {e.type for d in documents for e in d.entities if not e.given and e.score is None}

    def accepted(entity: Entity) -> Entity:
        return entity if entity.type in asked else replace(entity, given=True)

    return [replace(d, entities=tuple(map(accepted, d.entities))) for d in documents]


def read_entity_types(path: Path) -> dict[str, str]:
    """Changes to the table, from a file whose rows hold a supplied type and the model's."""
    table: dict[str, str] = {}
    with open_source(path) as source:
        for line, cells in read_rows(source):
            cells = cells[0].split() if len(cells) == 1 else cells
            if cells[0].startswith("#") or (not table and _is_heading(cells)):
                continue
            if len(cells) < 2 or any(cells[2:]):
                remedy = f"give a supplied type, a tab, and the model's type or {UNUSED}"
                raise source.error("does not have two columns", line=line, remedy=remedy)
            table[cells[0]] = cells[1] or UNUSED
    if not table:
        raise GraphspeakError("maps no types", file=path, remedy="give two columns of type names")
    return table


class _TypeTable:
    def __init__(self, changes: Mapping[str, str], model_types: Collection[str]) -> None:
        self._model_types = tuple(sorted(model_types))
        own = {fold_name(name): (name,) for name in self._model_types}
        self._choices = {
            name: tuple(choice for choice in choices if choice in model_types)
            for name, choices in _TYPES.items()
        } | own
        self._unused = {
            fold_name(name) for name, target in changes.items() if target in (UNUSED, "")
        }
        for name, target in changes.items():
            if fold_name(name) not in self._unused and fold_name(target) not in own:
                raise GraphspeakError(
                    f"{name} is mapped to {target}, which is not a type of this model",
                    remedy=f"choose from {', '.join(self._model_types)}",
                )
            self._choices[fold_name(name)] = own.get(fold_name(target), ())

    def type_of(self, entity: Entity) -> str | None:
        name = fold_name(entity.type)
        choices = self._choices.get(name, ())
        if not choices and name not in self._unused:
            _warn_once(entity.type, self._model_types)
        if "Cancer" in choices and _CANCER.search(entity.text):
            return "Cancer"
        return choices[0] if choices else None

    def marked(self, names: set[str], given_types: Collection[str]) -> set[str]:
        """The model types that a source marks, judged by the type names in one of its documents.

        A single name shows only itself. Several show the first known source that has them all.
        """
        folded = set(map(fold_name, names))
        if len(names) > 1:
            if names <= set(self._model_types):
                return {*given_types, *names}
            folded = next((source for source in _VOCABULARIES if folded <= source), folded)
        return {found for name in folded - _PARTIAL for found in self._choices.get(name, ())}


def _is_heading(cells: list[str]) -> bool:
    words = {"type", "from", "to", "source", "target", "supplied", "model", "input"}
    return all(set(re.split(r"[\W_]+", cell.casefold())) <= words for cell in cells if cell)


@functools.cache
def _warn_once(name: str, model_types: tuple[str, ...]) -> None:
    logger.warning(
        f"the model has no type for {name}: such entities are kept, but take no part in events; "
        f"--entity-types can map it to one of {', '.join(model_types)}"
    )
