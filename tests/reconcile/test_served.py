"""Whole episodes through the real OpenReward client."""

import pytest

from tests.reconcile import solver, sql_solver

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.mark.parametrize(
    "address", [{"name": "spreadsheet-ops"}, {"name": "fs-review", "variant": "spreadsheet-ops"}]
)
def test_the_solver_wins_by_task_and_by_split_and_index(server, client, address):
    environment = client.environments.get(**address, base_url=server.url)
    tasks = environment.list_tasks("test")
    assert len(tasks) == 24
    for choice in ({"task": tasks[3]}, {"split": "test-4", "index": 3}):
        with environment.session(**choice) as session:
            result = session.call_tool("submit_report", solver.solve(session.get_prompt()[0].text))
        assert (result.reward, result.finished) == (1, True)


def test_an_episode_goes_on_after_refused_queries(server, client, tmp_path):
    environment = client.environments.get(name="spreadsheet-ops", base_url=server.url)
    with environment.session(split="test-5", index=0) as session:

        def call(name, arguments):
            result = session.call_tool(name, arguments)
            assert not result.finished
            return result.blocks[0].text

        assert "ran past its limit" in call("query_sheets", {"sql": ENDLESS})
        for sql in ("DELETE FROM ledger", f"ATTACH '{tmp_path}/other.db' AS other"):
            assert "only one SELECT" in call("query_sheets", {"sql": sql})
        report = sql_solver.solve(session.get_prompt()[0].text, call)
        assert session.call_tool("submit_report", report).reward == 1
