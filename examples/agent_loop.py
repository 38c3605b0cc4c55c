"""A plain agent: the OpenReward client, and a model behind any OpenAI-compatible endpoint.

    python examples/agent_loop.py fs-review test-1 --model NAME --base-url http://localhost:8000/v1

It prints a line of JSON for each episode. The endpoint's key is read from OPENAI_API_KEY, and the
server's, if it has one, from OPENREWARD_API_KEY.
"""

import argparse
import json
import os
from typing import Any

from openai import OpenAI
from openreward import OpenReward
from openreward.api.errors import ToolCallError


def play(session: Any, llm: OpenAI, model: str, most_turns: int) -> float:
    """The reward of one episode. A fault of the server or the endpoint raises."""
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.input_schema,
            },
        }
        for tool in session.list_tools()
    ]
    messages = [{"role": "user", "content": text_of(session.get_prompt())}]
    for _ in range(most_turns):
        completion = llm.chat.completions.create(model=model, messages=messages, tools=tools)
        reply = completion.choices[0].message
        # A call in a reply that was cut off may be only a draft.
        if not reply.tool_calls or completion.choices[0].finish_reason == "length":
            break
        messages.append(reply.model_dump(exclude_none=True))
        for call in reply.tool_calls:
            text, reward = run_call(session, call.function.name, call.function.arguments)
            if reward is not None:
                return reward
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
    return 0.0


def run_call(session: Any, name: str, arguments: str) -> tuple[str, float | None]:
    """The text for the model, and the reward if the call ended the episode."""
    try:
        parsed = json.loads(arguments or "{}")
    except (ValueError, RecursionError) as error:
        return f"Error: the arguments are not JSON: {error}", None
    try:
        result = session.call_tool(name, parsed)
    except ToolCallError as error:
        return f"Error: {error.detail}", None
    # The result's metadata holds the key, so only its text goes to the model.
    return text_of(result.blocks), result.reward


def text_of(blocks: list[Any]) -> str:
    return "".join(block.text for block in blocks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("environment", help="such as fs-review")
    parser.add_argument("split")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", required=True, help="the model's endpoint, ending in /v1")
    parser.add_argument("--server", default="http://localhost:8080", help="default: %(default)s")
    parser.add_argument("--limit", type=int, default=5, help="episodes; default: %(default)s")
    parser.add_argument("--max-turns", type=int, default=100, help="default: %(default)s")
    options = parser.parse_args()

    llm = OpenAI(base_url=options.base_url, api_key=os.environ.get("OPENAI_API_KEY") or "none")
    with OpenReward() as client:
        environment = client.environments.get(options.environment, base_url=options.server)
        for index, task in enumerate(environment.get_task_range(options.split, 0, options.limit)):
            with environment.session(task=task) as session:
                reward = play(session, llm, options.model, options.max_turns)
            print(json.dumps({"index": index, "reward": reward}), flush=True)


if __name__ == "__main__":
    main()
