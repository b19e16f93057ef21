"""Reaching Temporal, and starting a workflow at most once."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from temporalio import workflow
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, Interceptor
from temporalio.common import Priority, WorkflowIDReusePolicy
from temporalio.contrib.pydantic import PydanticPayloadConverter
from temporalio.converter import CompositePayloadConverter, DataConverter
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode, TLSConfig

from tether.plumbing import traces
from tether.plumbing.errors import Misconfigured
from tether.plumbing.settings import Settings

START_TIMEOUT = timedelta(seconds=3)
# Another worker takes over a dead one's workflow task, and its local activities, after this long.
TASK_TIMEOUT = timedelta(seconds=4)
# And a frozen worker's regular activities after this long. `rescue` is quicker with a dead one's.
HEARTBEAT_TIMEOUT = timedelta(seconds=15)

log = logging.getLogger(__name__)


class _Payloads(CompositePayloadConverter):
    """Each workflow gets its own. They share Pydantic's, so a type's validator is built once."""

    _shared = PydanticPayloadConverter().converters.values()

    def __init__(self) -> None:
        super().__init__(*self._shared)


async def connect(settings: Settings) -> Client:
    if settings.temporal_address is None:
        raise Misconfigured("Set TETHER_TEMPORAL_ADDRESS, or run `tether up` for a local stack.")
    api_key = settings.temporal_api_key
    try:
        client = await Client.connect(
            settings.temporal_address,
            namespace=settings.temporal_namespace,
            api_key=api_key.get_secret_value() if api_key else None,
            tls=_tls(settings),
            data_converter=DataConverter(payload_converter_class=_Payloads),
            interceptors=_tracing(),
        )
        await client.workflow_service.describe_namespace(
            DescribeNamespaceRequest(namespace=client.namespace), retry=True
        )
    except RPCError as error:
        raise Misconfigured(
            f"Temporal did not open the namespace {settings.temporal_namespace} ({error})."
            " Check TETHER_TEMPORAL_NAMESPACE and TETHER_TEMPORAL_API_KEY."
        ) from None
    except (RuntimeError, OSError, ValueError) as error:
        raise Misconfigured(
            f"Temporal cannot be reached at {settings.temporal_address} ({error})."
            " Check TETHER_TEMPORAL_ADDRESS and the TLS settings."
        ) from None
    return client


def _tracing() -> list[Interceptor]:
    """A worker takes these over from its client."""
    if traces.tracer is None:
        return []
    from temporalio.contrib.opentelemetry import TracingInterceptor  # It imports the SDK.

    return [TracingInterceptor(traces.tracer)]


def _tls(settings: Settings) -> TLSConfig | bool:
    files = (
        settings.temporal_tls_ca_file,
        settings.temporal_tls_cert_file,
        settings.temporal_tls_key_file,
    )
    if not any(files):
        return settings.temporal_tls or settings.temporal_api_key is not None
    ca, cert, key = (Path(file).read_bytes() if file else None for file in files)
    return TLSConfig(server_root_ca_cert=ca, client_cert=cert, client_private_key=key)


async def start(
    temporal: Client,
    settings: Settings,
    run: Callable[[Any, Any], Awaitable[Any]],
    argument: object,
    *,
    workflow_id: str,
    tenant_id: object,
    reuse: WorkflowIDReusePolicy = WorkflowIDReusePolicy.REJECT_DUPLICATE,
) -> None:
    """Starts the workflow unless that id has run.

    The caller has committed a row that says the work is due, so an outage is no error here: the
    reconciler starts what was not started.
    """
    try:
        with suppress(WorkflowAlreadyStartedError):
            await temporal.start_workflow(
                run,
                argument,
                id=workflow_id,
                task_queue=settings.temporal_task_queue,
                id_reuse_policy=reuse,
                priority=Priority(fairness_key=str(tenant_id)),
                task_timeout=TASK_TIMEOUT,
                request_eager_start=True,
                rpc_timeout=START_TIMEOUT,
            )
    except RPCError as error:
        log.warning("Temporal did not start %s: %s", workflow_id, error.status.name)


@contextmanager
def unless_gone() -> Iterator[None]:
    """Leaves the block if Temporal does not have the workflow or the activity that it asks for."""
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise


async def start_child(name: str, argument: object, workflow_id: str) -> None:
    """From a workflow, which does not wait for it. The reconciler may have started it already."""
    with suppress(WorkflowAlreadyStartedError):
        await workflow.start_child_workflow(
            name,
            argument,
            id=workflow_id,
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            parent_close_policy=workflow.ParentClosePolicy.ABANDON,
            task_timeout=TASK_TIMEOUT,
        )
