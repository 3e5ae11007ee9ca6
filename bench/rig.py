"""A private service with a folder camera and a PAM stack, and ways to time things."""

import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

Word = str | Path | int


def run(*command: Word, status: int = 0, env: Mapping[str, str] | None = None) -> str:
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, env=env, check=False
    )
    if done.returncode != status:
        raise SystemExit(f"{done.args} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def timed(*command: Word, status: int = 0) -> float:
    start = time.perf_counter()
    run(*command, status=status)
    return time.perf_counter() - start


def median(measure: Callable[[], float], runs: int) -> float:
    return statistics.median(measure() for _ in range(runs))


def pairs(output: str) -> dict[str, float]:
    words = output.split()
    return {name: float(value) for name, value in zip(words[::2], words[1::2], strict=True)}


def peak_megabytes(pid: int) -> dict[int, float]:
    """The peak resident size of a process and of each of its descendants."""
    try:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return {}
    peaks = {pid: int(found[1]) * 1024 / 1e6} if found else {}
    for child in children:
        peaks |= peak_megabytes(int(child))
    return peaks


class Rig:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.wmlrc: list[Word] = [build / "wmlrc", "--config", folder / "wmlrc.conf"]
        (folder / "wmlrc.conf").write_text(
            'socket = "socket"; models = "models"; camera = { device = "camera"; };\n'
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

    def stop(self) -> None:
        self.service.terminate()
        self.service.wait()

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
        while len(peak_megabytes(self.service.pid)) > 1:
            time.sleep(0.005)
        time.sleep(0.02)
        return float(run(*self.login_command(user), status=status).split()[-2]) / 1000
