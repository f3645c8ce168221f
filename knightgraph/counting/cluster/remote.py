"""Use a cluster that someone else has started, and leave it running."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from distributed import Client

from knightgraph import __version__
from knightgraph.counting.cluster.tasks import wrong_version
from knightgraph.errors import InputError, shown
from knightgraph.limits import SLICE_SECONDS, Budget

CONNECT_SECONDS = 5.0

_CHOICES = "the cluster must be 'local', a scheduler's address such as tcp://HOST:8786, or a Client"


@contextmanager
def remote_client(cluster: object, budget: Budget) -> Iterator[Client]:
    """Yield a client, given one or an address, once its cluster is known to run this version."""
    with ExitStack() as stack:
        if isinstance(cluster, str):
            cluster = stack.enter_context(_connect(cluster.strip(), budget))
        if not isinstance(cluster, Client):
            raise InputError(f"{_CHOICES}, not {shown(cluster)}")
        if cluster.asynchronous or cluster.status != "running":
            raise InputError("the Client must be connected, and not asynchronous: make a new one")
        _compare_versions(cluster)
        yield cluster


def _connect(address: str, budget: Budget) -> Client:
    match = re.fullmatch(r"(?:(?:tcp|tls)://)?[^\s/]+:([0-9]{1,5})", address)
    if not match or not 0 < int(match[1]) < 1 << 16:
        raise InputError(f"{_CHOICES}, not {shown(address)}")
    seconds = max(min(CONNECT_SECONDS, budget.seconds_left), SLICE_SECONDS)
    try:
        return Client(address, timeout=seconds, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{_CHOICES}, not {shown(address)} ({error})") from error
    except OSError as error:
        budget.check()
        raise InputError(
            f"no Dask scheduler answers at {shown(address)}: "
            "start one with `dask scheduler`, or use the cluster 'local'"
        ) from error


def _compare_versions(client: Client) -> None:
    versions = client.get_versions(packages=["knightgraph"])
    members = {f"the worker at {address}": found for address, found in versions["workers"].items()}
    for who, found in {**members, "the scheduler": versions["scheduler"]}.items():
        if (theirs := found["packages"]["knightgraph"]) != __version__:
            raise wrong_version(who, theirs, __version__)
