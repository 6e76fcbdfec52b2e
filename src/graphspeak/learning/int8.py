"""Linear layers that multiply in 8-bit integers, for inference on x86 processors."""

import torch
from torch import Tensor, nn

from graphspeak.learning.weights import int8_rows

_LEVELS = 200
"""Not 255: AVX2 adds each two products in 16 bits, which the highest levels would overflow."""
_OUTLIERS = 6
"""A Transformer has a few columns so large that they would leave the rest few levels. They stay
in floating point (Dettmers et al. 2022)."""


class Int8Linear(nn.Module):
    """Layers of one input, side by side, over `(rows, width)`.

    Each row has a scale of its own, so that its result does not depend on the rest of its batch.
    """

    def __init__(self, *layers: nn.Linear, sample: Tensor) -> None:
        """`sample` is a typical input."""
        super().__init__()
        matrix = torch.cat([layer.weight.detach() for layer in layers])
        biases = torch.cat([layer.bias.detach() for layer in layers])
        weights, scales = int8_rows(matrix)
        self._weights = torch.ops.onednn.qlinear_prepack(weights, None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(weights), dtype=torch.int64)
        self._outliers = sample.pow(4).sum(dim=0).argsort(descending=True)[:_OUTLIERS]
        # What a row's outliers, its lowest value and a 1 each add to the result.
        sums = weights.sum(dim=1) * self._scales
        self._rest = torch.vstack([matrix.T[self._outliers], sums, biases])

    def forward(self, rows: Tensor) -> Tensor:
        outliers, rows = rows[:, self._outliers], rows.index_fill(1, self._outliers, 0)
        lowest = rows.amin(dim=1, keepdim=True)
        steps = (rows.amax(dim=1, keepdim=True) - lowest).clamp(min=1e-6) / _LEVELS
        levels = rows.sub_(lowest - steps / 2).div_(steps).to(torch.uint8)  # The cast truncates.
        products = torch.ops.onednn.qlinear_pointwise(
            *(levels, 1.0, 0),
            *(self._weights, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32),  # No bias, and an output that is not quantised.
            *("none", [], ""),  # No activation.
        )
        rest = torch.hstack([outliers, lowest, torch.ones_like(lowest)])
        return products.mul_(steps).addmm_(rest, self._rest)
