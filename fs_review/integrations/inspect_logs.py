"""The episodes in one of Inspect's logs, for `fs-review report`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fs_review.core.errors import InputError
from fs_review.core.extras import require_extra
from fs_review.core.output_files import begins_with
from fs_review.core.validation import validated
from fs_review.training.episode_logs import Gap, LoggedEpisode

# An .eval file is a zip archive, and the older form is one JSON object.
is_inspect_log = begins_with(rb'PK\x03\x04|\{\s*"version":\s*\d+,\s*"status"')

_UNREAD = {"messages", "events", "store", "attachments"}


def read_inspect_log(path: Path) -> Iterator[LoggedEpisode | Gap]:
    require_extra("inspect", "inspect_ai")
    from inspect_ai.log import read_eval_log, read_eval_log_samples

    try:
        header = read_eval_log(path, header_only=True)
    except Exception as error:
        raise InputError(f"{path} cannot be read as a log of Inspect: {error}") from None
    if header.status != "success":
        yield Gap("unfinished")
    for sample in read_eval_log_samples(path, all_samples_required=False, exclude_fields=_UNREAD):
        if sample.error or not sample.scores:
            yield Gap("fault" if sample.error else "unplayed")
            continue
        score = sample.scores.get("reward") or next(iter(sample.scores.values()))
        fields = _fields(sample.metadata, score.metadata or {})
        if not fields["spec"]:
            raise InputError(f"{path} is a log of {header.eval.task}, which is no task of ours")
        if "by_kind" not in fields:
            yield Gap("no kinds")
        fields |= {"time": sample.completed_at or header.eval.created, "reward": score.value}
        yield validated(LoggedEpisode, fields, f"{path} sample {sample.id}")


def _fields(of_sample: dict[str, Any], of_score: dict[str, Any]) -> dict[str, Any]:
    if (tally := of_score.get("tally")) is None:
        # Played against a server, through inspect-openreward.
        spec = (of_sample.get("openreward_task") or {}).get("task_spec")
        finished = of_sample.get("openreward_finished")
        return {"spec": spec, "outcome": "graded" if finished else "abandoned"}
    fields = {"spec": of_sample["spec"], "outcome": "graded" if tally["submitted"] else "abandoned"}
    # Before it counted these, a tally credited kinds that the policy never reported.
    if "malformed" in tally:
        counts = tally["present"].items()
        by_kind = {kind: {"planted": n, "found": tally["found"][kind]} for kind, n in counts}
        fields |= {"malformed": tally["malformed"], "by_kind": by_kind}
    return fields
