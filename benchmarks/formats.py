"""Converting a PubMed baseline file, beside only parsing it with `iterparse`.

python benchmarks/formats.py $DATA [--records N]

The file is made of the sample efetch records, over and over, and gzipped. A real baseline file has
about 30,000 records.
"""

import argparse
import gzip
import itertools
import re
import resource
import tempfile
import time
from pathlib import Path
from xml.etree.ElementTree import iterparse

from markdown import table

from graphspeak.events.formats import read_documents, write_documents
from graphspeak.storage.reading import open_source


def make_baseline(data: Path, path: Path, count: int) -> None:
    records = []
    for sample in sorted((data / "formats/pubmed").glob("efetch-*")):
        with open_source(sample) as source:
            records += re.findall(r"<PubmedArticle>.*?</PubmedArticle>", source.text(), re.DOTALL)
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as stream:
        stream.write("<PubmedArticleSet>\n")
        stream.writelines(itertools.islice(itertools.cycle(records), count))
        stream.write("</PubmedArticleSet>\n")


def parse_only(path: Path) -> int:
    count = 0
    with gzip.open(path) as stream:
        for _, element in iterparse(stream):
            if element.tag == "PubmedArticle":
                count += 1
                element.clear()
    return count


def convert(path: Path) -> int:
    return write_documents(read_documents(path), path.with_name("out.jsonl"), overwrite=True)


def rows(path: Path):
    for name, work in (("convert to JSON Lines", convert), ("`iterparse` alone", parse_only)):
        start = time.process_time()
        count = work(path)
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield name, count, seconds, round(count / seconds), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=30_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "baseline.xml.gz")
        make_baseline(arguments.data, path, arguments.records)
        headings = ["Work", "Records", "CPU seconds", "Records a second", "Peak MB so far"]
        table("A baseline file", headings, rows(path), digits=1)


if __name__ == "__main__":
    main()
