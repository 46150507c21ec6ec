"""What the networks' losses share."""

from torch import Tensor


def log_total(logits: Tensor, chosen: Tensor, span: Tensor, spans: int) -> Tensor:
    """By span, the logarithm of the sum of the chosen options' odds."""
    logits = logits.masked_fill(~chosen, -1e4)
    peak = logits.new_full((spans,), -1e4).scatter_reduce(0, span, logits.detach(), "amax")
    return logits.new_zeros(spans).index_add(0, span, (logits - peak[span]).exp()).log() + peak
