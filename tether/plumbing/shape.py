from typing import Any

from pydantic import AliasGenerator, BaseModel, ConfigDict, GetCoreSchemaHandler, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

MOST_FIELDS = 100


def _stop_at_first_fault(schema: Any) -> None:
    """Of each list and mapping: the errors for 2 MB of wrong items would take over a gigabyte."""
    if schema["type"] in ("list", "dict"):
        schema["fail_fast"] = True
    inner = [schema[key] for key in ("schema", "items_schema", "values_schema") if key in schema]
    for part in (*inner, *schema.get("fields", {}).values()):
        _stop_at_first_fault(part)


class Shape(BaseModel):
    """JSON that crosses the API: read in camelCase or snake_case, written in snake_case."""

    model_config = ConfigDict(
        alias_generator=AliasGenerator(validation_alias=to_camel),
        validate_by_name=True,
        loc_by_alias=False,
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, given: object) -> object:
        """Each unknown field would be an error of its own, and 2 MB of them take seconds."""
        if isinstance(given, dict) and len(given) > MOST_FIELDS:
            raise ValueError(f"it has {len(given):,} fields; remove those that are not known")
        return given

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: object) -> object:
        """Many serialisers write null for an optional field that the program never set."""
        if not isinstance(given, dict) or None not in given.values():
            return given
        defaulted = {
            spelling
            for name, field in cls.model_fields.items()
            if not field.is_required() and field.default is not None
            for spelling in (name, to_camel(name))
        }
        return {k: v for k, v in given.items() if v is not None or k not in defaulted}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        _stop_at_first_fault(handler.resolve_ref_schema(schema))
        return schema
