"""Running an encoder in fewer bits on a processor, without changing its vectors much.

PyTorch gives all of a layer's int8 inputs one scale. An encoder has a few dimensions, and a few
tokens, with values far larger than the rest, which would leave the rest hardly any bits. Evening
those out first takes the cosine with RoBERTa's exact vectors from 0.93 to 0.99.
"""

import warnings
from typing import Any

import torch


class _ByDimension(torch.nn.Module):  # type: ignore[misc]
    """Moves half of each input dimension's size, as a logarithm, into the weights."""

    def __init__(self, linear: Any, peak: Any) -> None:
        super().__init__()
        self.scale = (peak / linear.weight.data.abs().amax(0).clamp(1e-4)).clamp(1e-4).sqrt()
        linear.weight.data = linear.weight.data * self.scale
        self.linear = linear

    def forward(self, inputs: Any) -> Any:
        return self.linear(inputs / self.scale)


class _ByToken(torch.nn.Module):  # type: ignore[misc]
    """Gives each token a scale of its own."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self.bias = 0 if linear.bias is None else linear.bias.data
        linear.bias = None
        self.linear = linear

    def forward(self, inputs: Any) -> Any:
        peak = torch.maximum(inputs.amax(-1, True), -inputs.amin(-1, True)).clamp(1e-4)
        return self.linear(inputs / peak).mul_(peak).add_(self.bias)


def quicken(model: Any, sample: list[int]) -> Any:
    """The model in bf16 where the processor has matrix units for it, otherwise in int8.

    `sample` is the piece ids of any ordinary text.
    """
    if torch.cpu._is_amx_tile_supported():
        return model.to(torch.bfloat16)
    for name, (linear, peak) in _input_peaks(model, sample).items():
        # The wide inputs are mostly zero, so a sample says little about each of their dimensions.
        wide = linear.in_features > model.config.hidden_size
        model.set_submodule(name, _ByToken(linear) if wide else _ByDimension(linear, peak))
    engines = torch.backends.quantized.supported_engines
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    torch.backends.quantized.engine = "onednn" if x86 and "onednn" in engines else "qnnpack"
    quantization = torch.ao.quantization
    scheme = quantization.per_channel_dynamic_qconfig
    with warnings.catch_warnings(action="ignore"):  # deprecated, hence the bound on torch's version
        return quantization.quantize_dynamic(model, {torch.nn.Linear: scheme}, inplace=True)


def _input_peaks(model: Any, sample: list[int]) -> dict[str, tuple[Any, Any]]:
    """Each linear layer, with the largest size that each of its inputs reaches on the sample."""
    names = {each: name for name, each in model.named_modules() if type(each) is torch.nn.Linear}
    peaks = {}

    def record(linear: Any, inputs: Any) -> None:
        peaks[names[linear]] = linear, inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [linear.register_forward_pre_hook(record) for linear in names]
    with torch.no_grad():
        model(torch.tensor([sample]))
    for hook in hooks:
        hook.remove()
    return peaks
