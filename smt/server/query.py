"""A request's parameters, from its address, a form or JSON; and the service that they ask for."""

import asyncio
import json
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from smt.documents.document import Document
from smt.runtime.errors import SmtError, expect_integer
from smt.server import limits
from smt.server.service import Service, format_of
from smt.text.languages.labels import matching

_LONGEST_CODE = 35


class Upload(NamedTuple):
    name: str
    data: bytes


class Arguments(NamedTuple):
    values: dict[str, Any]
    services: Sequence[Service]

    @classmethod
    async def of(cls, request: Request) -> "Arguments":
        """All that reaches a model comes this way, so the key is checked here."""
        try:
            async with asyncio.timeout(limits.SENDING_SECONDS):
                values = dict(request.query_params) | await _body(request)
        except TimeoutError:
            raise HTTPException(408, "the request did not arrive in time") from None
        query, key = cls(values, request.app.state.services), request.app.state.key
        given = query.text("api_key", "") or query.text("key", "")
        if key and not secrets.compare_digest(given.encode(), key.encode()):
            raise HTTPException(403, "the API key is missing or wrong")
        return query

    def text(self, name: str, default: str | None = None) -> str:
        value = self.values.get(name)
        return checked_text(name, default if value is None else value)

    def texts(self, name: str) -> list[str]:
        """A string, or a list of them."""
        if not isinstance(values := self.values.get(name), list):
            return [self.text(name)]
        limits.check_size(len(values), limits.STRINGS, "strings")
        return [checked_text(name, value) for value in values]

    def number(self, name: str, most: int) -> int:
        digits = str(self.values.get(name) or 0)
        if not digits.isdecimal() or len(digits) > 9:
            raise SmtError(f"{name} must be a whole number")
        expect_integer(int(digits), name, 0, most)
        return int(digits)

    def upload(self) -> Upload:
        if not isinstance(file := self.values.get("file"), Upload):
            raise SmtError("the parameter file is missing; send it as multipart/form-data")
        return file

    def document(self, service: Service) -> tuple[Document, list[str]]:
        """The upload, read with the options of `smt translate`."""
        columns = [name.strip() for name in self.text("columns", "").split(",") if name.strip()]
        name, data = self.upload()
        return service.read(data, format_of(name, data), self.text("encoding", "") or None, columns)

    def candidates(self, source: str, target: str) -> list[Service]:
        """The services for this pair. A source of "auto" may leave several."""
        found = [*self.services] if max(len(source), len(target)) <= _LONGEST_CODE else []
        if found and source != "auto":
            codes = matching(source, [each.source for each in found])
            found = [each for each in found if each.source in codes]
        codes = matching(target, [each.target for each in found]) if found else []
        if not codes:
            pairs = ", ".join(f"{each.source} to {each.target}" for each in self.services)
            raise SmtError(f"that pair of languages is not served; the choices are {pairs}")
        return [each for each in found if each.target in codes]

    def service(self, source: str | None = None, target: str | None = None) -> Service:
        """For a pair that must be named; by default, in the parameters source and target."""
        source, target = source or self.text("source"), target or self.text("target")
        if source == "auto":
            raise SmtError("name the source language; auto does not apply here")
        return self.candidates(source, target)[0]


def checked_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise SmtError(f"the parameter {name} is missing, or is not a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise SmtError(f"{name} has a lone surrogate, which is no character") from None
    return value


def json_object(text: str | bytes) -> dict[str, Any]:
    try:
        if isinstance(values := json.loads(text), dict):
            return values
    except (ValueError, RecursionError):
        pass
    raise SmtError("expected a JSON object")


def form_fields(body: bytes) -> dict[str, str]:
    """Starlette would take unescaped letters, such as curl sends, for Latin-1."""
    try:
        return dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError:
        raise SmtError("the form is not UTF-8") from None


async def _body(request: Request) -> dict[str, Any]:
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith("application/json"):
        return json_object(await request.body() or "{}")
    if kind.startswith("application/x-www-form-urlencoded"):
        return form_fields(await request.body())
    # Leaving the form deletes the temporary file of a large upload.
    async with request.form(max_files=1, max_part_size=limits.UPLOAD_BYTES) as form:
        return {
            name: Upload(value.filename or "", await value.read())
            if isinstance(value, UploadFile)
            else value
            for name, value in form.items()
        }
