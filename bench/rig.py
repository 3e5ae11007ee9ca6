"""A private service with a PAM stack, and ways to time things."""

import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

Word = str | Path | int

STILLS = 'nod = false; camera = { device = "camera"; };'


def run(*command: Word, status: int | None = 0) -> str:
    """Its output. It must end with that status, or with None any."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if status not in (None, done.returncode):
        raise SystemExit(f"{done.args} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def timed(*command: Word, status: int | None = 0) -> float:
    start = time.perf_counter()
    run(*command, status=status)
    return time.perf_counter() - start


def median(measure: Callable[[], float], runs: int) -> float:
    return statistics.median(measure() for _ in range(runs))


def pairs(output: str) -> dict[str, float]:
    words = output.split()
    return {name: float(value) for name, value in zip(words[::2], words[1::2], strict=True)}


def process_peaks(pid: int) -> dict[int, float]:
    """The peak resident size, in MB, of a process and of each of its descendants."""
    try:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return {}
    peaks = {pid: int(found[1]) * 1024 / 1e6} if found else {}
    for child in children:
        peaks |= process_peaks(int(child))
    return peaks


def peak_megabytes(command: list[str], *others: int) -> float:
    """The sum of the peaks of the command's processes, and of the others' while it runs."""
    peaks: dict[int, float] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for pid in (process.pid, *others):
                peaks |= process_peaks(pid)
            time.sleep(0.001)
    return sum(peaks.values())


class Rig:
    def __init__(self, build: Path, settings: str = STILLS) -> None:
        folder = Path(tempfile.mkdtemp())
        self.build, self.folder = build, folder
        self.wmlrc: list[Word] = [build / "wmlrc", "--config", folder / "wmlrc.conf"]
        (folder / "wmlrc.conf").write_text(
            f'socket = "socket"; models = "models"; {settings}\n'
            "refuse = { remote = false; locked_accounts = false; };\n"
        )
        (folder / "other").touch()
        (folder / "bench").write_text(
            f"auth required {build}/pam_wmlrc.so socket={folder}/socket\n"
        )
        self.film([])
        with (folder / "log").open("w") as log:
            self.service = subprocess.Popen(
                [build / "enrolld", "--config", folder / "wmlrc.conf"], stderr=log
            )
        while self.service.poll() is None and "listening" not in (folder / "log").read_text():
            time.sleep(0.01)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.service.terminate()
        self.service.wait()
        shutil.rmtree(self.folder)

    def await_idle(self) -> None:
        while len(process_peaks(self.service.pid)) > 1:
            time.sleep(0.005)
        time.sleep(0.02)

    def film(self, photos: Iterable[Path]) -> None:
        camera = self.folder / "camera"
        shutil.rmtree(camera, ignore_errors=True)
        camera.mkdir()
        for number, photo in enumerate(photos):
            (camera / f"{number}{photo.suffix}").symlink_to(photo)

    def login_command(self, user: str) -> list[str]:
        return [str(self.build / "tools/login"), str(self.folder), "bench", user, ""]

    def login(self, user: str, status: int = 0) -> float:
        """From pam_authenticate to its return, with no process alive but the listener."""
        self.await_idle()
        return float(run(*self.login_command(user), status=status).split()[-2]) / 1000
