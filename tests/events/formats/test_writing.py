import pytest

from graphspeak.events.document import Document
from graphspeak.events.formats import write_documents
from graphspeak.storage.errors import GraphspeakError
from tests.events.formats.samples import save

DOCUMENTS = [Document(id="new", text="Cells.")]


@pytest.mark.parametrize("name", [".git/HEAD", ".gitignore", ".notes.txt", ".stats_cache/mine"])
def test_overwriting_spares_hidden_content(tmp_path, name):
    kept = tmp_path / name
    save(kept.parent, {kept.name: "mine"})
    with pytest.raises(GraphspeakError, match=f"also holds {name.split('/')[0]}"):
        write_documents(DOCUMENTS, tmp_path, format="brat", overwrite=True)
    assert kept.read_text() == "mine"


def test_overwriting_removes_litter(tmp_path):
    save(
        tmp_path, dict.fromkeys(["old.txt", "._old.txt", ".stats_cache", ".DS_Store", ".lock"], "")
    )
    write_documents(DOCUMENTS, tmp_path, format="text", overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["new.txt"]
