"""A document as a request carries it: JSON with its text, or a form with its file."""

from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.exceptions import RequestValidationError
from pydantic import AfterValidator, AnyHttpUrl, Field, ValidationError
from starlette.datastructures import UploadFile

from api.context import Shared
from api.screening import NUL
from tether.knowledge.cutting import MAX_TITLE
from tether.knowledge.documents import Submission
from tether.plumbing.errors import Invalid, TooLarge
from tether.plumbing.shape import Shape
from tether.tenancy.owners import OwnerKind


def _link(url: str) -> str:
    """Sources are shown as links, so only the web's schemes pass."""
    parsed = str(AnyHttpUrl(url))
    plain = url.startswith(("http://", "https://")) and url.isprintable() and " " not in url
    return url if plain else parsed


class Details(Shape):
    title: str | None = Field(default=None, max_length=MAX_TITLE)
    url: Annotated[str, Field(max_length=2_000), AfterValidator(_link)] | None = None
    audience: list[OwnerKind] | None = Field(default=None, min_length=1)

    def submission(
        self, content: bytes, filename: str | None, content_type: str | None
    ) -> Submission:
        title = " ".join((self.title or "").split()) or None
        audience = self.audience and sorted(set(self.audience))
        return Submission(content, title, self.url, audience, filename, content_type)


class Text(Details):
    text: str


Body = TypeVar("Body", bound=Details)


async def _submission(request: Request, services: Shared) -> Submission:
    if not request.headers.get("content-type", "").lower().startswith("multipart/"):
        sent = _checked(Text, await request.json() if await request.body() else {})
        return sent.submission(sent.text.encode(), None, None)

    async with request.form(max_files=1, max_fields=20) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise Invalid("invalid_request", "Send the document as a file in the field `file`.")
        if (file.size or 0) > (limit := services.settings.max_upload_bytes):
            raise TooLarge("too_large", f"The file is over the limit of {limit:,} bytes. Split it.")
        given = [
            (name, str(value)) for name, value in form.multi_items() if name != "file" and value
        ]
        if "\0" in "".join([f"{file.filename}{file.content_type}", *(text for _, text in given)]):
            raise Invalid("invalid_text", NUL)
        fields: dict[str, object] = dict(given)
        if "audience" in fields:  # Repeated, with commas between, or as a JSON list.
            listed = ",".join(text for name, text in given if name == "audience")
            fields["audience"] = [kind.strip('[]" ') for kind in listed.split(",")]
        details = _checked(Details, fields)
        return details.submission(
            await file.read(), (file.filename or "")[-MAX_TITLE:], file.content_type
        )


def _checked(shape: type[Body], fields: object) -> Body:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        problems = [problem | {"loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from None


def _form_schema() -> dict[str, Any]:
    schema = Details.model_json_schema()
    schema["properties"]["file"] = {"type": "string", "format": "binary"}
    return schema | {"required": ["file"]}


Sent = Annotated[Submission, Depends(_submission)]
SUBMISSION_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": Text.model_json_schema()},
            "multipart/form-data": {"schema": _form_schema()},
        },
    }
}
