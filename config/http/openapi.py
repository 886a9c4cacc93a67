"""What the OpenAPI document must say, and no route's signature does."""

from functools import cached_property
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

_REPEAT = "A repeat of this key on this path gets the first answer, and does nothing."
_REPLAY = "The id of the last entry seen, or `start`. What came after it is sent first."


class DocumentedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Names an operation by its function alone, since generated clients use that name."""
        return operation.view_func.__name__

    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        """Caches the document, since anyone may ask for it and it takes most of a second."""
        if (key := repr(where)) not in self._documents:
            self._documents[key] = self._write_document(**where)
        return self._documents[key]

    @cached_property
    def _documents(self) -> dict[str, OpenAPISchema]:
        return {}

    def _write_document(self, **where: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**where)
        for path, operations in document["paths"].items():
            if "post" in operations and "{campaign_id}" in path:
                operations["post"]["parameters"].append(_header("Idempotency-Key", _REPEAT))
            if path.endswith("/events"):
                operations["get"]["parameters"].append(_header("Last-Event-ID", _REPLAY))
        return document


def _header(name: str, description: str) -> dict[str, Any]:
    return {"in": "header", "name": name, "description": description, "schema": {"type": "string"}}
