"""Seismograms that PyTorch can differentiate by the model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Unpack

import torch  # type: ignore[import-not-found,unused-ignore]

from ._case import Case
from ._errors import BadInput
from ._options import Flags
from ._running import CaseLike, _case_of, gradient, run, survey

__all__ = ["simulate"]


def _array(tensor: torch.Tensor) -> Any:
    return tensor.detach().cpu().to(torch.promote_types(tensor.dtype, torch.float32)).numpy()


class _Simulation(torch.autograd.Function):  # type: ignore[misc,unused-ignore]
    @staticmethod
    def forward(
        context: Any, case: Case, flags: Flags, names: list[str], *model: torch.Tensor
    ) -> torch.Tensor:
        context.case, context.flags = case, flags
        context.model = [
            (name, one.shape, one.device, one.dtype) for name, one in zip(names, model, strict=True)
        ]
        data = (survey if case._is_survey else run)(case, **flags).data
        return torch.from_numpy(data).to(model[0].device if model else "cpu")

    @staticmethod
    def backward(context: Any, by_data: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError("starquake's seismograms have no second derivatives")
        if by_data.isnan().any():
            raise BadInput("the loss has a derivative by the seismograms that is NaN")
        found = gradient(context.case, adjoint=_array(by_data), **context.flags)
        tensors = []
        for name, shape, device, dtype in context.model:
            values = getattr(found, name)
            own = torch.zeros(shape) if values is None else torch.from_numpy(values.copy())
            tensors.append(own.reshape(shape).to(device, dtype))
        return None, None, None, *tensors


def simulate(
    case: CaseLike,
    vp: torch.Tensor | None = None,
    vs: torch.Tensor | None = None,
    density: torch.Tensor | None = None,
    *,
    shot: str | None = None,
    **flags: Unpack[Flags],
) -> torch.Tensor:
    """The `data` of `run`, or of `survey` if the case has only shots, on the tensors' device.

    The tensors take the place of the model's values, as in `Case.with_model`. The keywords are
    those of `run`, and also hold for the backward pass, which computes the waves anew.
    """
    if flags.get("output") is not None:
        raise TypeError("simulate writes no folder, so it takes no output")
    given = {"vp": vp, "vs": vs, "density": density}
    model = {name: torch.as_tensor(one) for name, one in given.items() if one is not None}
    changed = _case_of(case).with_model(**{name: _array(one) for name, one in model.items()})
    if shot is not None:
        changed = changed.shot(shot)
    apply: Callable[..., torch.Tensor] = _Simulation.apply
    return apply(changed, flags, list(model), *model.values())
