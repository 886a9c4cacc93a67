"""What one request looked at, which tells the crawl what it need not ask again.

A request that never looked for a parameter runs the same when given it. It also runs the same for
another id, if that id changes the result of none of its queries and is in no row, and no slice of
the state, that it read.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest import mock
from uuid import UUID

from django.db import connection
from django.http import QueryDict

from campaigns.slices import State


@dataclass
class Footprint:
    queries: list[tuple[str, tuple]] = field(default_factory=list)
    parameters: set[str] = field(default_factory=set)
    read_every_parameter: bool = False
    slices: dict = field(default_factory=dict)

    def looked_for(self, name):
        return self.read_every_parameter or name in self.parameters

    def could_tell_apart(self, asked, ids):
        """Those of `ids` for which the request about `asked` might run otherwise."""
        naming = [query for query in self.queries if _is_in(asked, repr(query))]
        if not all(_only_reads(sql) for sql, _values in naming):
            return ids
        rows = [_rows(*query) for query in self.queries if _only_reads(query[0])]
        read = repr([rows, *self.slices.values()])

        def results(id):
            return [_rows(*(_swap(part, asked, id) for part in query)) for query in naming]

        nothing = results(asked)
        return [id for id in ids if _is_in(UUID(id), read) or results(UUID(id)) != nothing]


def _is_in(id, text):
    return id.hex in text or str(id) in text


def _only_reads(sql):
    return sql.lstrip().startswith("SELECT")


def _swap(value, old, new):
    if isinstance(value, tuple):
        return tuple(_swap(each, old, new) for each in value)
    if isinstance(value, dict):
        return {name: _swap(each, old, new) for name, each in value.items()}
    if isinstance(value, str):
        return value.replace(old.hex, new.hex).replace(str(old), str(new))
    return new if value == old else value


def _rows(sql, values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


@contextmanager
def footprint():
    left, read_slice = Footprint(), State.__getitem__

    def note_query(execute, sql, values, *more):
        left.queries.append((sql, values if isinstance(values, dict) else tuple(values or ())))
        return execute(sql, values, *more)

    def note_slice(state, part):
        left.slices[part] = read_slice(state, part)
        return left.slices[part]

    def query_dict(*arguments, **options):
        query = QueryDict(*arguments, **options)
        query.__class__, query.left = _Watched, left
        return query

    with (
        connection.execute_wrapper(note_query),
        mock.patch.object(State, "__getitem__", note_slice),
        mock.patch("django.core.handlers.wsgi.QueryDict", query_dict),
    ):
        yield left


def _noting(method):
    """A method that is given no name reads them all."""

    def noted(self, *name, **options):
        if name:
            self.left.parameters.add(name[0])
        else:
            self.left.read_every_parameter = True
        return getattr(QueryDict, method)(self, *name, **options)

    return noted


class _Watched(QueryDict):
    left = Footprint()  # for a copy, whose making has already read it all

    __getitem__, __contains__, _getlist = map(_noting, ("__getitem__", "__contains__", "_getlist"))
    __iter__, __len__, keys, lists = map(_noting, ("__iter__", "__len__", "keys", "lists"))
