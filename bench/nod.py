"""Logins with the nod, on a camera that delivers frames in real time. Run under `webcam`.

nod.py BUILD FACES FRAMES
"""

import getpass
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import cv2

from frames import photos, widened
from report import ms, row, table
from rig import Rig, peak_megabytes, run

PERSON = "s01"


def film(rig: Rig, folder: Path, scene: str, photo: Path) -> None:
    with tempfile.TemporaryDirectory() as rendered:
        run(rig.build / "tools/render", "-o", rendered, "-r", 30, scene, photo)
        for old in folder.glob("*.jpg"):
            old.unlink()
        for number, frame in enumerate(sorted(Path(rendered).iterdir())):
            cv2.imwrite(str(folder / f"{number}.jpg"), widened(frame, 640, 480))


def service_seconds(rig: Rig) -> float:
    """The processor time of the listener and of all its children that have ended."""
    rig.await_idle()
    fields = Path(f"/proc/{rig.service.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def measure(rig: Rig, folder: Path, name: str, status: int, runs: int) -> None:
    user = getpass.getuser()
    before = service_seconds(rig)
    waits, delays = [], []
    for _ in range(runs):
        waits.append(rig.login(user, status))
        delays.append(time.monotonic() - float((folder / "due").read_text()))
        run(*rig.wmlrc, "unlock", user)
    share = (service_seconds(rig) - before) / sum(waits)
    megabytes = peak_megabytes(rig.login_command(user), rig.service.pid)
    run(*rig.wmlrc, "unlock", user)
    delay = ms(statistics.median(delays)) if status == 0 else ""
    row(name, ms(statistics.median(waits)), delay, f"{share:.2f}", f"{megabytes:.0f}")


def main() -> None:
    os.environ.pop("LD_LIBRARY_PATH", None)  # importing cv2 sets it
    build, faces, folder = map(Path, sys.argv[1:])
    probe = photos(faces, PERSON, 6, 1)[0]
    with Rig(build, 'camera = { device = "auto"; };') as rig:
        film(rig, folder, "as-is", probe)
        run(*rig.wmlrc, "add", getpass.getuser(), "--from", *photos(faces, PERSON, 1, 5))
        columns = ["Enter to verdict, ms", "last frame to verdict, ms", "share of one core", "MB"]
        table("A login with the nod, at 30 frames a second", "", *columns)
        film(rig, folder, "nod", probe)
        measure(rig, folder, "the owner nods", 0, 5)
        film(rig, folder, "flat", probe)
        measure(rig, folder, "a print is waved", 1, 1)
        for old in folder.glob("*.jpg"):
            old.unlink()
        cv2.imwrite(str(folder / "0.jpg"), cv2.resize(cv2.imread(str(probe))[:, :120], (640, 480)))
        measure(rig, folder, "nobody is there", 1, 1)


if __name__ == "__main__":
    main()
