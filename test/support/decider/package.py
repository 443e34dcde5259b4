"""The real strands-decider package, without torch or weights: `validate MODEL` or `serve`."""

import json
import socket
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

from strands_decider import schema


def validate(name):
    """Prints each JSON value on stdin as the package's model reads it."""
    model = getattr(schema, name)
    read = [model.model_validate(each, strict=True) for each in json.load(sys.stdin.buffer)]
    print(json.dumps([each.model_dump(exclude_unset=True) for each in read]))


def tokenize(text, **_):
    """A token for each byte, which no real tokenizer exceeds."""
    if isinstance(text, str):
        return {"input_ids": list(text.encode())}
    return {"input_ids": [list(each.encode()) for each in text], "offset_mapping": [[] for _ in text]}


def forward(_engine, _state, _questions, slots, *_, **__):
    """The last option gets 0.7, and the others share the rest."""
    rows = [[0.3 / (count - 1)] * (count - 1) + [0.7] for count in slots]
    table = MagicMock()
    table.__getitem__.side_effect = lambda at: SimpleNamespace(tolist=lambda: rows[at[0]])
    return table, 1


def serve():
    """Prints its port. The routes, prompts, window and answers are the package's own."""
    sys.modules["torch"] = MagicMock()
    sys.modules["strands_decider.modeling"] = modeling = MagicMock()
    import uvicorn
    from strands_decider import infer, server

    model = modeling.StrandsDeciderModel.load.return_value
    model.to.return_value.eval.return_value = model
    model.tokenizer = tokenize
    model.config = SimpleNamespace(
        base_model="none", num_slots=16, max_length=1024, temperature=1, head_type="slots", ordinal_smoothing=0
    )
    infer.SystemOneEngine._slot_probs_batched = forward
    # With a strict window, text that would be dropped is a 422.
    app = server.create_app("no-weights", use_prefix_cache=False, strict_window=True)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


{"validate": validate, "serve": serve}[sys.argv[1]](*sys.argv[2:])
