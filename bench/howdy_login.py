"""The baseline: the work of one cold login by Howdy, from Python's start to one frame's vector.

howdy_login.py FRAME
"""

import importlib.util
import sys
from pathlib import Path

import cv2
import dlib

FRAME_HEIGHT = 320  # Howdy's max_height


def main(path: str) -> None:
    package = importlib.util.find_spec("face_recognition_models")
    assert package and package.submodule_search_locations
    models = Path(package.submodule_search_locations[0], "models")
    detector = dlib.get_frontal_face_detector()
    landmarks = dlib.shape_predictor(str(models / "shape_predictor_5_face_landmarks.dat"))
    encoder = dlib.face_recognition_model_v1(
        str(models / "dlib_face_recognition_resnet_model_v1.dat")
    )

    frame = cv2.imread(path)
    scale = FRAME_HEIGHT / len(frame)
    frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey = cv2.createCLAHE(2.0, (8, 8)).apply(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))
    encoder.compute_face_descriptor(frame, landmarks(frame, detector(grey, 1)[0]), 1)


if __name__ == "__main__":
    main(sys.argv[1])
