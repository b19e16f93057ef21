"""Workflows that an earlier release began must run to their end on this one."""

import json
from pathlib import Path

import pytest
from temporalio.client import WorkflowHistory
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer

import worker

FOLDER = Path(__file__).with_name("histories")
RECORDED = sorted(str(path.relative_to(FOLDER)) for path in FOLDER.glob("*/*.json"))


def history(name):
    recorded = json.loads((FOLDER / name).read_text())
    return WorkflowHistory.from_json(recorded.pop("workflow_id"), recorded)


@pytest.mark.parametrize("name", RECORDED)
async def test_a_recorded_history_replays(name):
    replayer = Replayer(
        workflows=worker.WORKFLOWS,
        workflow_runner=worker.SANDBOX,
        data_converter=pydantic_data_converter,
    )

    assert (await replayer.replay_workflow(history(name))).replay_failure is None


def test_every_workflow_has_one():
    starts = [
        history(name).events[0].workflow_execution_started_event_attributes for name in RECORDED
    ]

    assert {start.workflow_type.name for start in starts} == {
        getattr(workflow, "__temporal_workflow_definition").name for workflow in worker.WORKFLOWS
    }
