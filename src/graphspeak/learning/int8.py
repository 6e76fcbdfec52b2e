"""Linear layers that multiply in 8-bit integers, for inference on x86 processors."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from graphspeak.learning.weights import int8_rows

_LEVELS = 200
"""Not 255: AVX2 adds each two products in 16 bits, which the highest levels would overflow."""


class Int8Linear(nn.Module):
    """Layers of one input, side by side, over `(rows, width)`.

    Each row of the input has a scale of its own, and sums of integers are exact, so a row's
    result does not depend on the rest of its batch.
    """

    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        weights, scales = int8_rows(torch.cat([layer.weight.detach() for layer in layers]))
        self._weights = torch.ops.onednn.qlinear_prepack(weights, None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(weights), dtype=torch.int64)
        biases = torch.cat([layer.bias.detach() for layer in layers])
        self._offsets = torch.stack([weights.sum(dim=1) * self._scales, biases])

    def forward(self, rows: Tensor) -> Tensor:
        lowest = rows.amin(dim=1, keepdim=True)
        steps = (rows.amax(dim=1, keepdim=True) - lowest).clamp(min=1e-6) / _LEVELS
        levels = (rows - (lowest - steps / 2)).div_(steps).to(torch.uint8)  # The cast truncates.
        products = torch.ops.onednn.qlinear_pointwise(
            *(levels, 1.0, 0),
            *(self._weights, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32),  # No bias, and an output that is not quantised.
            *("none", [], ""),  # No activation.
        )
        return products.mul_(steps).addmm_(pad(lowest, (0, 1), value=1), self._offsets)
