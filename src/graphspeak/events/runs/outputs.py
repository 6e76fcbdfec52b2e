"""Where a run's outcomes go: standard output, or a file or folder that can be resumed."""

import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from graphspeak.events.formats.writers import FolderWriter, StreamWriter
from graphspeak.events.formats.writing import DocumentFiles, check_output_folder
from graphspeak.events.runs.checkpoint import START_AGAIN, Checkpoint, RunFolder
from graphspeak.events.runs.job import Outcome
from graphspeak.storage.errors import GraphspeakError
from graphspeak.storage.writing import check_free

logger = logging.getLogger(__name__)

_OUTPUT, _IDS, _PROBLEMS = "output", "ids.jsonl", "set-aside.jsonl"


class Printed:
    def __init__(self, writer: StreamWriter) -> None:
        self.checkpoint = Checkpoint()
        self._writer = writer

    def earlier_problems(self) -> list[GraphspeakError]:
        return []

    def write(self, outcome: Outcome) -> None:
        self._print(_continuation(self._writer, self.checkpoint, outcome))
        self.checkpoint = self.checkpoint.after(outcome)

    def finish(self) -> None:
        self._print(self._writer.footer.encode())

    def _print(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


class Saved:
    """Grows in the run's folder, and takes its name only when it is whole."""

    def __init__(self, path: Path, writer: StreamWriter | FolderWriter, folder: RunFolder) -> None:
        self.checkpoint = Checkpoint()
        self._path, self._writer, self._folder = path, writer, folder
        self._partial = folder.path / _OUTPUT
        self._files = DocumentFiles()
        self._resumed = False

    def begin(self, identity: Mapping[str, str], *, overwrite: bool, resume: bool) -> None:
        """Take up the run that is recorded here, or start one."""
        earlier = None if overwrite and not resume else self._folder.load()
        self._resumed = resume
        if earlier and (not earlier.finished or self._partial.exists()):
            if not resume:
                raise GraphspeakError(
                    f"a run was stopped here after {earlier.documents:,} documents",
                    file=self._path,
                    remedy="pass --resume to go on, or --overwrite to start again",
                )
            self._take_up(replace(earlier, overwrite=overwrite or earlier.overwrite), identity)
        elif earlier and resume and self._is_output_of(earlier):
            self._check_identity(earlier, identity)
            self.checkpoint = earlier
            logger.info(f"{self._path} is already complete")
        else:
            self._check_path(overwrite=overwrite)
            self._folder.clear()
            self.checkpoint = Checkpoint(identity=identity, overwrite=overwrite)

    def earlier_problems(self) -> list[GraphspeakError]:
        return [GraphspeakError(**v) for v in self._folder.values(_PROBLEMS, self.checkpoint)]

    def write(self, outcome: Outcome) -> None:
        if isinstance(self._writer, StreamWriter):
            self._folder.append(_OUTPUT, _continuation(self._writer, self.checkpoint, outcome))
        else:
            # Files that a killed run wrote past its checkpoint get the same names again.
            self._partial.mkdir(exist_ok=True)
            for name, files in zip(outcome.ids, outcome.files, strict=True):
                self._files.write(self._partial, name, files)
            self._folder.append_values(_IDS, outcome.ids)
        self._folder.append_values(_PROBLEMS, [vars(problem) for problem in outcome.problems])
        self.checkpoint = self._folder.commit(self.checkpoint.after(outcome))

    def finish(self) -> None:
        if not self.checkpoint.finished:
            if isinstance(self._writer, StreamWriter):
                self._folder.append(_OUTPUT, self._writer.footer.encode())
            else:
                self._writer.finish(self._partial)
            self.checkpoint = self._folder.commit(replace(self.checkpoint, finished=True))
        if self._partial.exists():
            self._check_path(overwrite=self.checkpoint.overwrite)
            if self._path.is_dir():  # A folder cannot be renamed onto a full one.
                self._path.rename(self._folder.path / "replaced")
            self._partial.replace(self._path)
        self._files.warn_of_renaming()
        # The record lets --resume tell this output from another's. A short run leaves no trace.
        worth_keeping = self.checkpoint.blocks > 1 or self._resumed
        self._folder.clear(keep=[_PROBLEMS] if worth_keeping else None)

    def _take_up(self, earlier: Checkpoint, identity: Mapping[str, str]) -> None:
        self._check_identity(earlier, identity)
        self._check_path(overwrite=earlier.overwrite)
        if not self._partial.exists():
            raise GraphspeakError("is missing", file=self._partial, remedy=START_AGAIN)
        self._folder.roll_back(earlier)
        for name in self._folder.values(_IDS, earlier):
            self._files.claim(name)
        self.checkpoint = earlier
        logger.info(f"going on after {earlier.documents:,} documents")

    def _check_identity(self, earlier: Checkpoint, identity: Mapping[str, str]) -> None:
        if changed := [name for name in identity if identity[name] != earlier.identity.get(name)]:
            raise GraphspeakError(
                f"cannot resume: the run began with another {' and '.join(changed)}",
                file=self._path,
                remedy=f"repeat its command, or {START_AGAIN}",
            )

    def _is_output_of(self, earlier: Checkpoint) -> bool:
        if _OUTPUT not in earlier.sizes:
            return self._path.is_dir() and any(self._path.iterdir())
        return self._path.is_file() and self._path.stat().st_size == earlier.sizes[_OUTPUT]

    def _check_path(self, *, overwrite: bool) -> None:
        path, is_file = self._path, isinstance(self._writer, StreamWriter)
        if path.exists() and not (path.is_file() if is_file else path.is_dir()):
            kind = "plain file" if is_file else "folder"
            raise GraphspeakError(f"is not a {kind}", file=path, remedy="choose another name")
        (check_free if is_file else check_output_folder)(path, overwrite=overwrite)


Output = Printed | Saved


@contextmanager
def open_output(
    path: Path | None,
    writer: StreamWriter | FolderWriter | None,
    *,
    identity: Mapping[str, str] | None,
    overwrite: bool,
    resume: bool = False,
) -> Iterator[Output]:
    """If the block fails, a run with an `identity` is kept for resuming; another leaves nothing."""
    if path is None:
        assert isinstance(writer, StreamWriter)
        yield Printed(writer)
        return
    assert writer is not None
    path = path.resolve() if path.is_symlink() else path
    if Path.cwd().is_relative_to(path.resolve()):
        raise GraphspeakError(
            "holds the working directory, and cannot be replaced",
            file=path,
            remedy="give a new name",
        )
    with closing(RunFolder(path)) as folder:
        output = Saved(path, writer, folder)
        output.begin(identity or {}, overwrite=overwrite, resume=resume)
        try:
            yield output
        except BaseException as error:
            if output.checkpoint.blocks and identity is None:
                folder.clear()
            elif output.checkpoint.blocks:
                saved = output.checkpoint.documents
                logger.info(f"stopped with {saved:,} documents saved; add --resume to go on")
            if isinstance(error, OSError) and error.filename is None:
                error.filename = str(path)
            raise


def _continuation(writer: StreamWriter, before: Checkpoint, outcome: Outcome) -> bytes:
    header = "" if before.blocks else writer.header
    separator = writer.separator if before.documents and outcome.texts else ""
    return (header + separator + writer.separator.join(outcome.texts)).encode()
