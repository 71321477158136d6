"""The embedding model of the `semantic` extra: a small ONNX model from Hugging Face, run on this machine."""

import logging
import os
from collections.abc import Sequence
from functools import cache
from typing import Any

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENS = 256
_BATCH = 16


class Unavailable(Exception):
    """The model cannot be loaded or used. The message says why."""


def model_name() -> str:
    return os.environ.get("MEMLS_MODEL") or MODEL


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    source = model_name()
    revision = _REVISION if source == MODEL else None

    def fetched(name: str) -> str:
        if os.path.isdir(source):
            return os.path.join(source, name)
        try:
            return str(hf_hub_download(source, name, revision=revision, local_files_only=True))
        except OSError:
            if name.endswith(".onnx"):
                size = " (87 MB)" if source == MODEL else ""
                notice = "Downloading the model %s%s from Hugging Face, once. MEMLS_MODEL=off does without it."
                logging.getLogger(__name__).warning(notice, source, size)
            return str(hf_hub_download(source, name, revision=revision))

    options = onnxruntime.SessionOptions()
    # Threads that spin while they wait take the processor from the rest of a busy machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(fetched("tokenizer.json")).compile()
        session = onnxruntime.InferenceSession(fetched("onnx/model.onnx"), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Three libraries, each with its own kinds of error.
        raise Unavailable(f"The model {source} could not be loaded ({type(error).__name__}).") from None
    return tokenizer, session


def embed(texts: Sequence[str]) -> Any:
    """One unit vector per text: the mean of its tokens' vectors."""
    import numpy
    from tokenizers import Truncation

    tokenizer, session = _model()
    vectors = numpy.zeros((len(texts), DIMENSIONS), numpy.float32)
    by_length = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    for start in range(0, len(texts), _BATCH):
        batch = by_length[start : start + _BATCH]
        cut = Truncation(max_length=_TOKENS)
        encoded = [tokenizer.encode(texts[number], padding=None, truncation=cut).ids for number in batch]
        ids = numpy.array([tokens + [0] * (max(map(len, encoded)) - len(tokens)) for tokens in encoded], numpy.int64)
        mask = (ids != 0).astype(numpy.int64)
        tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
        if tokens.shape[-1] != DIMENSIONS:
            raise Unavailable(f"The model must give vectors of {DIMENSIONS} numbers.")
        vectors[batch] = (tokens * mask[..., None]).sum(axis=1)
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)
