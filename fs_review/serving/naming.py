"""Which environment and task a client means. The SDK would choose its first environment."""

from collections.abc import Sequence

from openreward.environments import CreateSession

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError, shown
from fs_review.core.spec import Spec
from fs_review.serving.refusals import Refusal


class Naming:
    def __init__(self, catalog: Catalog, served: Sequence[str]) -> None:
        self.catalog = catalog
        self._served = served

    def environment(self, name: str | None, deployment: str = "") -> str:
        """The one named, else the deployment's, else the first."""
        if name is None:
            name = self._called(deployment) or self._served[0]
        for served in self._served:
            if served.lower() == name.lower():
                return served
        detail = f"unknown environment {shown(name)}; this server has {', '.join(self._served)}"
        raise Refusal(404, "unknown_environment", detail)

    def spec(self, request: CreateSession, deployment: str) -> Spec:
        if request.toolset_name is not None:
            raise InputError("these environments have their own tools, so they take no toolset")
        # TRL sends the deployment's name here, which need not be an environment's.
        name = self._called(deployment) if request.env_name == deployment else request.env_name
        if request.task_spec is None:
            assert request.split is not None and request.index is not None
            environment = self.environment(name, deployment)
            return self.catalog.spec(environment, request.split, request.index, listed=True)
        named = None if name is None else self.environment(name)
        spec = Spec.from_json(request.task_spec)
        if spec.environment != (environment := named or self.environment(spec.environment)):
            raise InputError(f"the task spec is for {shown(spec.environment)}, not {environment}")
        return spec

    def _called(self, deployment: str) -> str | None:
        """A deployment can have any name, and TRL sends "env" when it is given none."""
        spellings = (deployment, deployment.lower().replace("_", "-"))
        return next((name for name in spellings if name in self.catalog.environments), None)
