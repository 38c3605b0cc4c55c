"""`load_environment` under the real verifiers 0.3, with a stand-in model on loopback."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.reconcile import solver

pytestmark = pytest.mark.integration


class SolvingModel(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        report = json.dumps(solver.solve(request["messages"][-1]["content"]))
        text = f"Joined.\n```json\n{report}\n```" if request["model"] == "solver" else "All fine."
        choice = {
            "index": 0,
            "finish_reason": "stop",
            "message": {"role": "assistant", "content": text},
        }
        reply = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"]}
        body = json.dumps(reply | {"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def vf(monkeypatch):
    for name in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "STAND_IN_KEY"):
        monkeypatch.setenv(name, "1")
    import verifiers

    return verifiers


@pytest.fixture
def model(vf):
    with ThreadingHTTPServer(("127.0.0.1", 0), SolvingModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        yield vf.ClientConfig(api_base_url=url, api_key_var="STAND_IN_KEY", max_retries=0)
        server.shutdown()


@pytest.mark.parametrize(("name", "reward"), [("solver", 1), ("idler", 0)])
@pytest.mark.parametrize("independent", [False, True])
def test_an_evaluation_runs(vf, model, name, reward, independent):
    env = vf.load_environment("spreadsheet-ops-agent", train_size=2, eval_size=3, difficulty=4)
    assert isinstance(env, vf.SingleTurnEnv)
    run = env.evaluate(model, name, rollouts_per_example=2, independent_scoring=independent)
    outputs = asyncio.run(run)["outputs"]
    assert [output["reward"] for output in outputs] == [reward] * 6
    assert {output["metrics"]["well_formed"] for output in outputs} == {reward}


def test_the_rubric_scores_message_objects_and_dicts(vf):
    env = vf.load_environment("spreadsheet-ops-agent", train_size=2, eval_size=1)
    example = env.get_dataset()[1]
    answer = example["answer"]
    for message in (vf.AssistantMessage(content=answer), {"role": "assistant", "content": answer}):
        state = vf.State(input=example, completion=[message], trajectory=[])
        asyncio.run(env.rubric.rubrics[0].score_rollout(state))
        assert state["reward"] == env.score([message], example) == 1


def test_a_fault_of_ours_raises_rather_than_scoring_0(vf):
    env = vf.load_environment("spreadsheet-ops-agent", train_size=1, eval_size=1)
    example = env.get_dataset()[0]
    example["info"]["spec"]["generator"] = 99
    state = vf.State(input=example, completion=[], trajectory=[])
    with pytest.raises(ValueError, match="generator"):
        asyncio.run(env.rubric.score_rollout(state))
