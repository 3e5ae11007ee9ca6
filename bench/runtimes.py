"""The recogniser on one thread of another runtime. Prints what `probe recogniser` prints.

runtimes.py {onnxruntime | openvino} MODEL RUNS
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Run = Callable[[], object]


def onnxruntime(module: Any, model: str, picture: Any) -> Run:
    options = module.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = module.InferenceSession(model, options)
    feed = {session.get_inputs()[0].name: picture}
    return lambda: session.run(None, feed)


def openvino(module: Any, model: str, picture: Any) -> Run:
    """In PERFORMANCE mode it takes the processor's fastest precision: bf16, f16 or else f32."""
    options = {
        "EXECUTION_MODE_HINT": "PERFORMANCE",
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": 1,
    }
    network = module.Core().compile_model(model, "CPU", options)
    print("bits", network.get_property("INFERENCE_PRECISION_HINT").bitwidth, end=" ")
    request = network.create_infer_request()
    return lambda: request.infer(picture, share_inputs=True, share_outputs=True)


def main(name: str, model: str, runs: int) -> None:
    # OpenVINO's model converter, which is not needed, would report its use to its makers.
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
    module = importlib.import_module(name)
    picture = np.random.default_rng(0).uniform(-1, 1, (1, 3, 112, 112)).astype(np.float32)
    marks = [time.perf_counter()]
    run = {"onnxruntime": onnxruntime, "openvino": openvino}[name](module, model, picture)
    for _ in range(runs):
        run()
        marks.append(time.perf_counter())
    seconds = np.diff(marks)
    print("cold", seconds[0], "warm", seconds.min())


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
