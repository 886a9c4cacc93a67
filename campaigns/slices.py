"""A campaign's state: frozen values that are read once, and serve every screen until they change.

Each subject loads its own slice, in its `state.py`. A process keeps a slice for as long as the
versions of its tables stand, so reading a state that has not changed costs one small query.
"""

import threading
from collections.abc import Callable, Collection, Hashable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple
from uuid import UUID

from cachetools import LRUCache

from campaigns.lib.snapshots import snapshot
from campaigns.models import Campaign
from campaigns.versions import Versions, tables_of, versioned_models, versions_of, writes_to

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Seats = frozenset[UUID]

MEMORY_BYTES = 64 * 1024 * 1024
# A value takes about this many bytes for each character of its `repr`, and a little more.
_BYTES_A_CHARACTER, _OVERHEAD = 3, 500


@dataclass(frozen=True, eq=False)
class Slice(Generic[T]):
    load: Callable[..., T]
    models: list[str]
    is_by_seat: bool

    @cached_property
    def tables(self) -> tuple[str, ...]:
        return tables_of(self.models)


SLICES: list[Slice[Any]] = []


def state_slice(models: str, *, by_seat: bool = False) -> Callable[[Callable[..., T]], Slice[T]]:
    """Makes a slice of a function that takes a campaign's id and reads these "app.Model"s.

    The function returns frozen values, never a row, and reads no clock and no language. It need
    not name the log, whose rows never change. With `by_seat` it also takes the ids of the seats
    that are looking.
    """

    def register(load: Callable[..., T]) -> Slice[T]:
        versioned_models.update(models.split())
        SLICES.append(made := Slice(load, models.split(), by_seat))
        return made

    return register


class _Kept(NamedTuple):
    versions: tuple[str | None, ...]
    value: Any
    size: int


_Key = tuple[UUID, Slice[Any], Seats | None]
_memory: LRUCache[_Key, _Kept] = LRUCache(MEMORY_BYTES, lambda kept: kept.size)
_using_memory = threading.Lock()


class State:
    """The slices of one campaign at one instant. It holds every secret, so no template gets it.

    What `once` makes may hold translated words, so a state serves one language.
    """

    def __init__(self, campaign_id: UUID, seats: Seats) -> None:
        self.campaign_id = campaign_id
        self._seats = seats
        self._slices: Mapping[Slice[Any], Any] = {}
        self.versions: Versions = {}  # of its tables, once it is frozen
        self._made: dict[Hashable, Any] = {}
        self._made_before: Mapping[Hashable, Any] = {}

    def __getitem__(self, part: Slice[T]) -> T:
        if self._slices:
            found: T = self._slices[part]
            return found
        return self._read(part, versions_of(self.campaign_id))

    def once(self, make: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Calls a pure function once for equal arguments, here or in the previous state."""
        key = make, arguments
        try:
            made: T = self._made[key]
        except KeyError:
            made = self._made_before.get(key) or make(*arguments)
            self._made[key] = made
        return made

    def after(self, previous: "State | None") -> "State":
        """Returns a copy for any one language, which reuses what its previous state made."""
        following = copy(self)
        following._made, following._made_before = {}, previous._made if previous else {}
        return following

    def tables_written_since(self, versions: Versions) -> set[str]:
        return {table for table, _word in self.versions.items() ^ versions.items()}

    def keep_previous(self) -> None:
        """Keeps what `once` made for the previous state, when most of it was not asked for."""
        self._made, self._made_before = {**self._made_before, **self._made}, {}

    def forget_previous(self) -> None:
        self._made_before = {}

    def _freeze(self, parts: Collection[Slice[Any]]) -> None:
        # After a change some slice is missing, so its versions need not be read twice.
        if all(self._key(part) in _memory for part in parts):
            versions = self.versions = versions_of(self.campaign_id)
            kept = {part: self._kept(part, versions) for part in parts}
            if all(kept.values()):
                self._slices = {part: each.value for part, each in kept.items() if each}
                return
        with snapshot():
            versions = self.versions = versions_of(self.campaign_id)
            self._slices = {part: self._read(part, versions) for part in parts}

    def _key(self, part: Slice[Any]) -> _Key:
        return self.campaign_id, part, self._seats if part.is_by_seat else None

    def _kept(self, part: Slice[Any], versions: Versions) -> _Kept | None:
        with _using_memory:
            kept = _memory.get(self._key(part))
        return kept if kept and kept.versions == tuple(map(versions.get, part.tables)) else None

    def _read(self, part: Slice[T], versions: Versions) -> T:
        if not (kept := self._kept(part, versions)):
            value = part.load(self.campaign_id, *[self._seats] * part.is_by_seat)
            size = len(repr(value)) * _BYTES_A_CHARACTER + _OVERHEAD
            kept = _Kept(tuple(map(versions.get, part.tables)), value, size)
            if size <= MEMORY_BYTES:
                with _using_memory:
                    _memory[self._key(part)] = kept
        found: T = kept.value
        return found


def state_of(campaign_id: UUID, seats: Collection[UUID] = ()) -> State:
    """Returns the campaign's present state, with how far these `seats` have read.

    Under the campaign's lock nobody else can write, so there a slice is read only when it is asked
    for, and it shows what the action has written so far.
    """
    state = State(campaign_id, frozenset(seats))
    if not writes_to(campaign_id):
        state._freeze(SLICES)
    return state


def slice_of(campaign_id: UUID, part: Slice[T]) -> T:
    """Reads one slice as it stands, for a caller that needs no other."""
    state = State(campaign_id, frozenset())
    if not writes_to(campaign_id):
        state._freeze([part])
    return state[part]


def slice_as_loaded(campaign: Campaign, part: Slice[T]) -> T:
    """Reads a slice that is no older than this row of the campaign, mostly with no query."""
    kept = State(campaign.id, frozenset())._kept(part, campaign.versions)
    found: T = kept.value if kept else slice_of(campaign.id, part)
    return found


def forget_outdated(campaign_id: UUID, tables: Collection[str]) -> None:
    """Drops the slices of tables that were just written, so that erased text does not linger."""
    outdated = [part for part in SLICES if any(table in tables for table in part.tables)]
    with _using_memory:
        for part in outdated:
            _memory.pop((campaign_id, part, None), None)


def forget_everything() -> None:
    with _using_memory:
        _memory.clear()
