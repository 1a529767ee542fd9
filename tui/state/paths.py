"""Parsing the paths that users type, paste or drop on the terminal."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit


def get_working_directory() -> Path:
    """Return the working directory, or the home directory if it has been deleted."""
    try:
        return Path.cwd()
    except OSError:
        return Path(os.path.expanduser("~"))


def convert_file_url(url: str) -> str:
    """Return the local path of the file:// `url`. On Windows that includes its drive or its UNC host."""
    from urllib.request import url2pathname

    parts = urlsplit(url)
    is_unc = os.name == "nt" and parts.netloc not in ("", "localhost")
    return url2pathname(f"//{parts.netloc}{parts.path}" if is_unc else parts.path)


def parse_path(text: str, directory: Path | None = None) -> Path:
    """Return the path that `text` names, relative to `directory` or the working directory.

    A terminal may quote a dropped path, escape its spaces or make it a file:// URL. The first such
    interpretation that exists is returned, or else the literal one.
    """
    text = text.strip()
    candidates = [text, text.strip("'\"")]
    with suppress(ValueError):
        if len(words := shlex.split(text)) == 1:
            candidates += words
        candidates += [convert_file_url(url) for url in candidates if url.startswith("file://")]
    directory = directory or get_working_directory()
    paths = [directory / os.path.expanduser(candidate.replace("\0", "")) for candidate in candidates]
    return next((path for path in paths if os.path.exists(path)), paths[0])
