"""Training the student on the labels and on the teacher at once, a round at a time."""

import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.compact.batches import Batch, batches
from training.compact.lessons import Course
from training.compact.student import SHARPNESS, Student
from training.losses import log_total
from wsddb.methods.compact.pieces import Vocabulary
from wsddb.progress import Progress

_VECTOR_WEIGHT = 2.0
_WARM_UP = 2  # rounds
_COOLING = 0.65  # the last share of the rounds, over which the learning rate falls to nothing
_SPANS = 1000  # about as many as a batch has; one constant, so that every span counts alike


def losses(student: Student, arrays: Batch, device: torch.device, low: bool) -> dict[str, Tensor]:
    batch = Batch(*(torch.from_numpy(each).to(device) for each in arrays))
    with torch.autocast(device.type, torch.bfloat16, low):
        states = student(batch.pieces, batch.shapes).flatten(0, 1)
    spans, span = len(batch.weight), batch.span
    pooled = states.new_zeros(spans, states.shape[1]).index_add(
        0, batch.piece_span, states.index_select(0, batch.piece_at) * batch.piece_share[:, None]
    )
    imitated = student.imitate(pooled)
    query = functional.normalize(imitated @ student.query)

    heads = student.heads(pooled)
    at = (span[:, None] * heads.shape[1] + batch.heads).flatten()
    logits = heads.flatten().index_select(0, at).view(-1, 3).sum(1)
    listed = torch.nonzero(batch.sense >= 0)[:, 0]
    senses, row = batch.sense[listed].unique(return_inverse=True)
    rows, biases = student.table(senses)
    products = (query.index_select(0, span[listed]) * rows.index_select(0, row)).sum(1)
    logits = logits.index_add(0, listed, SHARPNESS * products + biases.index_select(0, row))

    right, rivals, considered = (
        log_total(logits, each, span, spans)
        for each in (batch.allowed, batch.competes, batch.taught > 0)
    )
    likeness = functional.cosine_similarity(imitated[batch.has_vector], batch.vectors.float())
    return {
        "labels": (batch.weight * (rivals - right)).sum() / _SPANS,
        "senses": (batch.taught * (considered.index_select(0, span) - logits)).sum() / _SPANS,
        "vectors": _VECTOR_WEIGHT * (1 - likeness).sum() / _SPANS,
    }


def _optimisers(student: Student) -> list[torch.optim.Optimizer]:
    table = student.table
    encoder = [*student.layers.parameters(), *student.embedded.parameters(), student.places]
    outputs = [*student.imitate.parameters(), *student.heads.parameters(), student.shapes]
    groups = [
        {"params": [*encoder, student.query], "lr": 3.5e-4},
        {"params": outputs, "lr": 1e-3},
        {"params": [table.blend, table.prior], "lr": 2e-3, "weight_decay": 0},
    ]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([student.pieces.weight], 7e-4, (0.9, 0.98)),
        # A rare sense's row moves as under plain descent, and a common one's ever more slowly.
        torch.optim.Adagrad([table.free.weight], 6e-3, initial_accumulator_value=10 / _SPANS**2),
    ]


def fit(
    student: Student,
    course: Course,
    vocabulary: Vocabulary,
    rounds: int,
    checkpoint: Path,
    seed: int,
    progress: Progress,
) -> None:
    """Train to the end of `rounds`, from the checkpoint if there is one."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    low = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    student.to(device)
    torch.sparse.check_sparse_tensor_invariants.disable()
    optimisers = _optimisers(student)
    groups = [(group, group["lr"]) for each in optimisers for group in each.param_groups]
    done = 0
    if checkpoint.exists():
        done, weights, states = torch.load(checkpoint, device, weights_only=True)
        student.load_state_dict(weights)
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
        loaded = [group for each in optimisers for group in each.param_groups]
        groups = [(group, rate) for group, (_, rate) in zip(loaded, groups, strict=True)]
    dense = [each for group in optimisers[0].param_groups for each in group["params"]]
    for number, planned in list(enumerate(course.syllabus(rounds)))[done:]:
        random = np.random.default_rng([seed, number])
        lessons = [course.lesson(*each) for each in planned.items()]
        steps = [each for lesson in lessons for each in batches(lesson, vocabulary, random)]
        totals, started = Counter[str](), time.process_time()
        for step, at in enumerate(random.permutation(len(steps)), 1):
            now = number + step / len(steps)
            for group, rate in groups:
                group["lr"] = rate * min(now / _WARM_UP, 1, (rounds - now) / (_COOLING * rounds))
            parts = losses(student, steps[at], device, low)
            torch.stack(list(parts.values())).sum().backward()
            torch.nn.utils.clip_grad_norm_(dense, 2.0)
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            totals.update({name: each.item() / len(steps) for name, each in parts.items()})
        states = [each.state_dict() for each in optimisers]
        torch.save((number + 1, student.state_dict(), states), checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)
        shown = ", ".join(f"{name} {total:.3f}" for name, total in totals.items())
        seconds = time.process_time() - started
        progress.note(f"Round {number + 1} of {rounds}, {seconds:.0f} CPU seconds. Loss: {shown}")
