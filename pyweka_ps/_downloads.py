"""Fetching a file whose SHA-256 is known."""

import hashlib
import tempfile
from pathlib import Path

from ._errors import SetupError
from ._files import atomic_write

_RETRIES = 2
_TIMEOUT_SECONDS = 30


def has_digest(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def download(address: str, sha256: str, target: Path, cure: str) -> None:
    import pooch
    import requests

    if not address.lower().startswith(("http://", "https://")):
        raise SetupError(f"{address} is no web address. Start the mirror's with https://.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Pooch's own file could be read by its owner alone, so it is written again.
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            registry, urls = {"file": f"sha256:{sha256}"}, {"file": address}
            source = pooch.Pooch(scratch, "", registry, urls, retry_if_failed=_RETRIES)
            pooch.get_logger().addFilter(quiet := lambda record: False)
            try:
                fetched = source.fetch(
                    "file", downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
                )
            finally:
                pooch.get_logger().removeFilter(quiet)
            with atomic_write(target) as file:
                file.write(Path(fetched).read_bytes())
        return
    except requests.HTTPError as fault:
        reason = f"the server said {fault.response.status_code} {fault.response.reason}"
    except OSError as fault:
        reason = fault.strerror or type(fault).__name__
    except ValueError:
        reason = "its SHA-256 differs"
    raise SetupError(f"Could not download {target.name} ({reason}). {cure}")
