"""Small OpenAPI documents, and the two ways to import one."""

import json

from tether.imports.openapi import read_openapi
from tether.plumbing.settings import Settings

SETTINGS = Settings(_env_file=None)
TEXT = {"type": "string"}


def ref(name, kind="schemas"):
    return {"$ref": f"#/components/{kind}/{name}"}


def fields(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def parameter(name, where="query", schema=TEXT, **more):
    return {"name": name, "in": where, "schema": schema, **more}


def body(schema, content_type="application/json"):
    return {"requestBody": {"required": True, "content": {content_type: {"schema": schema}}}}


def document(paths, title="Shop", **components):
    return {"openapi": "3.0.3", "info": {"title": title}, "paths": paths, "components": components}


def encoded(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def offer_of(content, base_url="https://shop.example", **options):
    return read_openapi(encoded(content), SETTINGS, base_url=base_url, **options)


def send(tenant, content, **query):
    query = {"base_url": tenant.host.url()} | query
    return tenant.post("/v1/tools/import/openapi", content=encoded(content), params=query)


SHOP = document(
    {
        "/customers/{customer_id}/orders": {
            "parameters": [parameter("customer_id", "path", {"type": "integer"})],
            "get": {"operationId": "listOrders", "tags": ["orders"], "summary": "List orders"},
        },
        "/orders/{id}/refund": {
            "post": {"operationId": "refundOrder", "tags": ["orders"], **body(fields(reason=TEXT))}
        },
        "/products": {"get": {"operationId": "listProducts", "tags": ["products"]}},
    }
)

# Parameters by reference, an id on the path, an allOf body and a schema that holds itself.
CATEGORIES = document(
    {
        "/shops/{id}/categories": {
            "parameters": [ref("Shop", "parameters"), parameter("notify", schema=TEXT)],
            "post": {
                "operationId": "addCategory",
                "tags": ["categories"],
                "parameters": [
                    ref("Trace", "parameters"),
                    parameter("notify", schema={"type": "boolean"}),
                ],
                **body({"allOf": [ref("Category"), fields("id", id=TEXT)]}),
            },
            "put": {"operationId": "replaceCategories", **body(ref("Missing"))},
        }
    },
    parameters={
        "Shop": parameter("id", "path", {"type": "integer"}),
        "Trace": parameter("X-Trace", "header"),
    },
    schemas={
        "Category": fields(
            "name",
            "created",
            name=TEXT,
            created=TEXT | {"readOnly": True},
            children={"type": "array", "items": ref("Category")},
        )
    },
)


def behind_oauth(content, scope="orders"):
    """The document, with a token server at /token of its own host."""
    scheme = {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token"}}}
    return content | {
        "components": {"securitySchemes": {"c": scheme}},
        "security": [{"c": [scope]}],
    }
