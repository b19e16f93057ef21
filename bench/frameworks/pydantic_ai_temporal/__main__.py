import uvloop
from pydantic_ai.durable_exec.temporal import PydanticAIPlugin

from bench.frameworks import on_temporal
from bench.frameworks.pydantic_ai_temporal.turn import Turn

uvloop.run(on_temporal.serve(PydanticAIPlugin(), Turn))
