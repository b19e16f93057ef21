"""Who may call each route. A route that is not named here fails the walk."""

# The callers. `owner` is the customer whose object it is, and `stranger` another customer.
KEYLESS = {"nobody", "unknown key"}
BUSINESS = {"secret key", "staff", "cookie"}  # Each can do everything, as an admin can.
APPROVERS = {"approver", "approver by the backend"}
AGENTS = {"agent", "agent by the backend"}
LESSER_ROLES = APPROVERS | AGENTS
ALL_STAFF = BUSINESS | LESSER_ROLES
OWNER = {"owner", "owner by the backend"}
STRANGERS = {"stranger", "stranger by the backend", "visitor", "visitor by the backend"}
GUESTS = OWNER | STRANGERS
OTHER_TENANT = {"other tenant", "other tenant's cookie", "other tenant's namesake"}
EVERYONE = KEYLESS | ALL_STAFF | GUESTS | OTHER_TENANT | {"admin", "ci"}

# Where a path names no object, another tenant reaches only its own.
ANY_BUSINESS = BUSINESS | {"other tenant", "other tenant's cookie"}
ANY_STAFF = ANY_BUSINESS | LESSER_ROLES
ANY_CALLER = ALL_STAFF | GUESTS | OTHER_TENANT
NAMED = ANY_CALLER - {"secret key", "other tenant", "visitor"}

_ROUTES = [
    (EVERYONE, "GET /healthz, GET /readyz, GET /metrics, POST /v1/sign-in, POST /v1/sign-in/link"),
    ({"cookie", "approver", "agent", "other tenant's cookie"}, "GET DELETE /v1/sign-in"),
    (
        {"admin"},
        """
        GET POST /v1/admin/knowledge, POST /v1/admin/knowledge/search,
        GET /v1/admin/knowledge/{document_id}/text, GET /v1/admin/knowledge/{document_id}/original,
        GET PUT DELETE /v1/admin/knowledge/{document_id}, GET /v1/admin/plans,
        GET POST /v1/admin/tenants, GET PATCH DELETE /v1/admin/tenants/{tenant_id},
        POST /v1/admin/tenants/{tenant_id}/keys
        """,
    ),
    (ANY_CALLER, "POST /v1/chat, POST /v1/attachments, GET /v1/actions, GET /v1/conversations"),
    (NAMED, "GET DELETE /v1/preferences"),
    (
        OWNER,
        """
        POST /v1/actions/{action_id}/confirm, POST /v1/actions/{action_id}/reject,
        DELETE /v1/preferences/{key}, POST /v1/conversations/{name}/read,
        POST /v1/conversations/{name}/rating, POST /v1/conversations/{name}/email
        """,
    ),
    (
        OWNER | ALL_STAFF,
        """
        GET /v1/actions/{action_id}, GET /v1/conversations/{name}, GET /v1/turns/{turn_id},
        GET /v1/attachments/{attachment_id}
        """,
    ),
    (OWNER | BUSINESS, "DELETE /v1/conversations/{name}"),
    (
        ANY_STAFF,
        """
        GET /v1/insights/turns, GET /v1/insights/unanswered, GET /v1/insights/waiting,
        GET /v1/staff, GET /v1/turns, GET /v1/inbox, GET /v1/insights/worth, GET /v1/opening-hours,
        GET POST /v1/saved-replies, POST /v1/translations
        """,
    ),
    (
        ALL_STAFF,
        """
        POST /v1/conversations/{name}/handoff, POST /v1/conversations/{name}/messages,
        POST /v1/conversations/{name}/release, GET /v1/turns/{turn_id}/inspection,
        POST /v1/conversations/{name}/assign, POST /v1/conversations/{name}/resolve,
        POST /v1/conversations/{name}/reopen, POST /v1/conversations/{name}/notes,
        POST /v1/conversations/{name}/draft-reply,
        PUT DELETE /v1/saved-replies/{reply_id}
        """,
    ),
    (BUSINESS | APPROVERS, "POST /v1/actions/{action_id}/resolve"),
    (ANY_BUSINESS | {"ci"}, "POST /v1/domain-pack/suggestions"),
    (
        ANY_BUSINESS,
        """
        GET /v1/audit, GET PUT /v1/context-sections, GET PUT /v1/credentials,
        POST /v1/customer-tokens, DELETE /v1/customers/{customer_id},
        GET PUT /v1/domain-pack, GET /v1/domain-pack/suggestions, GET /v1/domain-pack/versions,
        GET PUT /v1/instructions, GET PUT DELETE /v1/instructions/draft,
        GET /v1/instructions/versions,
        GET /v1/events, GET /v1/insights/spend, GET POST /v1/keys,
        GET POST /v1/knowledge, POST /v1/knowledge/search, GET /v1/ledger, GET POST /v1/preview,
        POST /v1/route, POST /v1/signing-secret/rotate, POST /v1/staff, GET PATCH /v1/tenant,
        POST /v1/tools/try, PUT DELETE /v1/opening-hours, GET /v1/preview/sites,
        GET PUT /v1/tools, POST /v1/tools/import/mcp, POST /v1/tools/import/openapi,
        GET /v1/usage, GET PUT DELETE /v1/webhook, POST /v1/webhook/test
        """,
    ),
    (
        BUSINESS,
        """
        DELETE /v1/credentials/{credential_id}, GET /v1/customers/{customer_id}/export,
        POST /v1/domain-pack/suggestions/{suggestion_id}/accept,
        POST /v1/domain-pack/suggestions/{suggestion_id}/dismiss,
        GET /v1/domain-pack/versions/{version}, POST /v1/domain-pack/versions/{version}/restore,
        GET /v1/instructions/versions/{version}, POST /v1/instructions/versions/{version}/restore,
        GET /v1/events/{event_id}, POST /v1/events/{event_id}/redeliver,
        DELETE /v1/keys/{key_id}, POST /v1/keys/{key_id}/rotate,
        GET /v1/knowledge/{document_id}/text, GET /v1/knowledge/{document_id}/original,
        GET PUT DELETE /v1/knowledge/{document_id}, GET PATCH DELETE /v1/preview/{crawl_id},
        PATCH DELETE /v1/staff/{member_id}, POST /v1/staff/{member_id}/invitation,
        GET PATCH DELETE /v1/tools/{name}, POST /v1/tools/{name}/sample,
        POST /v1/turns/{turn_id}/mend, DELETE /v1/notes/{note_id}
        """,
    ),
    (ANY_BUSINESS, "GET PUT DELETE /v1/model, POST /v1/model/test"),
    (ANY_BUSINESS, "GET POST /v1/channels"),
    (BUSINESS, "GET PATCH DELETE /v1/channels/{channel_id}, POST /v1/channels/{channel_id}/check"),
    (
        OWNER | {"stranger", "stranger by the backend", "other tenant's namesake"},
        "POST DELETE /v1/channel-links",
    ),
    (BUSINESS - {"cookie"}, "POST /v1/staff/{member_id}/sign-in-link"),
]

NAMED_ROUTES = [
    ((method, path), allowed)
    for allowed, routes in _ROUTES
    for *methods, path in map(str.split, routes.split(","))
    for method in methods
]
RULES = dict(NAMED_ROUTES)
