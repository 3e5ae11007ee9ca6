"""The recogniser on one thread of ONNX Runtime. Prints what `probe recogniser` prints.

onnx_recogniser.py MODEL RUNS
"""

import sys
import time

import numpy as np
import onnxruntime


def main(model: str, runs: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    picture = np.random.default_rng(0).uniform(-1, 1, (1, 3, 112, 112)).astype(np.float32)
    marks = [time.perf_counter()]
    session = onnxruntime.InferenceSession(model, options)
    feed = {session.get_inputs()[0].name: picture}
    for _ in range(runs):
        session.run(None, feed)
        marks.append(time.perf_counter())
    seconds = np.diff(marks)
    print("cold", seconds[0], "warm", seconds.min())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
