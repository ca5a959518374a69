"""Experiments on a Dask cluster."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from ...engine.serving import describe
from ...engine.worker import Worker
from ...language.errors import InputError
from ..digests import engine_digest
from .cached_jobs import Computed, computed
from .running import Job, Settings

CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install calverify with its extra, as '.[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {describe(error)}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            digests = set(client.run(engine_digest).values())
        except Exception as error:
            raise InputError(f"no worker of the scheduler at {address} has calverify: {describe(error)}") from None
        if digests != {engine_digest()}:
            raise InputError(f"a worker of the scheduler at {address} has another version of calverify")
        yield client


def computed_on(client: Any, jobs: Mapping[int, Job], settings: Settings) -> Iterator[tuple[int, Computed]]:
    from distributed import as_completed

    futures = [client.submit(_computed, position, job, settings, pure=False) for position, job in jobs.items()]
    for future in as_completed(futures):
        yield future.result()


def _computed(position: int, job: Job, settings: Settings) -> tuple[int, Computed]:
    """In a process of its own, as at home, so that its timeout holds and its result is the same."""
    with closing(Worker()) as worker:
        return position, computed(job, settings, worker)
