"""Submit the reference answer to every imported task, through a real server and client."""

from benchmarks.server_driver import Play, driving, in_parallel
from fs_review.catalog import Catalog
from tests.servers import running_server


async def served_rewards(folder):
    catalog = Catalog(task_folders=[folder])
    with running_server("--env", "fs-review", "--tasks", folder) as server:
        async with driving(server.url) as driver:

            async def episode(index):
                task = catalog.task("fs-review", folder.name, index)
                play = Play(task.spec, task.submit_tool.name, task.answer, None)
                async with driver.session(play) as session:
                    assert (await session.get_prompt())[0].text == task.prompt
                    return (await session.call_tool(play.tool, play.arguments)).reward

            size = catalog.split("fs-review", folder.name).size
            return await in_parallel(episode, range(size), 8)
