"""The same model in transformers, in fp32."""

from collections.abc import Generator, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from dreamcoder.coders import weights
from dreamcoder.coders.folder import ModelFolder
from dreamcoder.coders.seq2seq.engine import Batch, Generation, output_limit


class TorchEngine:
    def __init__(self, model: ModelFolder, device: str) -> None:
        self._device = weights.pick_device(device)
        self._network = weights.load_for_coding(model).to(self._device).eval()

    def generate(self, batches: Sequence[Batch]) -> Generator[tuple[int, list[Generation]]]:
        for index, batch in enumerate(batches):
            yield index, self._decode(batch)

    @torch.inference_mode()
    def _decode(self, batch: Batch) -> list[Generation]:
        rows = [torch.tensor(list(source), device=self._device) for source in batch]
        best: list[torch.Tensor] = []

        def keep_best(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            best.append(scores.log_softmax(-1).amax(-1))
            return scores

        sequences = self._network.generate(
            input_ids=pad_sequence(rows, batch_first=True),
            attention_mask=pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
            do_sample=False,
            num_beams=1,
            max_new_tokens=output_limit(batch),
            logits_processor=[keep_best],
        )
        end = self._network.config.eos_token_id
        answers = []
        for ids, scores in zip(
            sequences[:, 1:].tolist(), torch.stack(best, 1).tolist(), strict=True
        ):
            length = ids.index(end) + 1 if end in ids else len(ids)
            answers.append(Generation(ids[:length], scores[:length]))
        return answers
