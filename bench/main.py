"""`make bench`: prints Markdown tables in which each time stands beside a baseline from this run.

main.py BUILD FACES NETWORKS [SECTION...]
"""

import getpass
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2

from frames import photos, widened
from report import ms, row, table
from rig import Rig, Word, median, pairs, peak_megabytes, run, timed
from to_onnx import convert

HERE = Path(__file__).parent
PERSON, STRANGER = "s01", "s03"
FRAME_SECONDS = 1 / 30
SIZES = [(320, 240), (640, 480), (1920, 1080), (3840, 2160)]


def is_root(what: str) -> bool:
    if os.geteuid() != 0:
        print(f"\n{what} needs root, and is left out.")
    return os.geteuid() == 0


class Bench:
    def __init__(self, rig: Rig, faces: Path, networks: Path) -> None:
        self.rig, self.faces, self.networks = rig, faces, networks
        self.probe = rig.build / "bench/probe"
        self.user = getpass.getuser()
        self.frames = self.photos(PERSON, 6, 3)
        run(*rig.wmlrc, "add", self.user, "--label", "bench", "--from", *self.photos(PERSON, 1, 5))
        self.howdy_command: list[Word] = [sys.executable, HERE / "howdy_login.py"]
        self.howdy = median(partial(timed, *self.howdy_command, self.frames[0]), 7)

    def photos(self, person: str, first: int, count: int) -> list[Path]:
        return photos(self.faces, person, first, count)

    def remade(self, photos: list[Path], width: int, height: int) -> list[Path]:
        paths = [self.rig.folder / f"{width}-{photo.name}" for photo in photos]
        for photo, path in zip(photos, paths, strict=True):
            cv2.imwrite(str(path), widened(photo, width, height))
        return paths

    def masked(self) -> list[Path]:
        paths = [self.rig.folder / f"masked-{frame.name}" for frame in self.frames]
        for frame, path in zip(self.frames, paths, strict=True):
            painted = self.rig.folder / "painted.png"
            run(self.rig.build / "tools/paint", "mask", frame, painted)
            cv2.imwrite(str(path), cv2.imread(str(painted)))
        return paths

    def logins(self) -> None:
        table("A cold login", "three frames", "ms", "Howdy's pipeline, ms", "times faster")
        cases = {f"{w}x{h}": self.remade(self.frames, w, h) for w, h in SIZES}
        cases["640x480"] = self.frames
        cases["640x480, masked"] = self.masked()
        for name, frames in cases.items():
            self.rig.film(frames)
            ours, theirs = [], []
            for _ in range(7):  # in turns, so that a busy moment slows both
                theirs.append(
                    timed(*self.howdy_command, self.frames[0] if "mask" in name else frames[0])
                )
                ours += [self.rig.login(self.user) for _ in range(3)]
            mine, baseline = statistics.median(ours), statistics.median(theirs)
            row(name, ms(mine), ms(baseline), f"{baseline / mine:.1f}")

    def nod(self) -> None:
        if not is_root("The camera for the nod"):
            return
        build = self.rig.build
        with tempfile.TemporaryDirectory() as frames:
            command = [sys.executable, "-B", str(HERE / "nod.py"), str(build), str(self.faces)]
            env = os.environ | {"WMLRC_BUILD": str(build)}
            subprocess.run([build / "bench/webcam", frames, *command, frames], env=env, check=True)

    def memory(self) -> None:
        self.rig.film(self.photos(STRANGER, 1, 15) * 4)
        ours = peak_megabytes(self.rig.login_command(self.user), self.rig.service.pid)
        run(*self.rig.wmlrc, "unlock", self.user)
        theirs = peak_megabytes([*map(str, self.howdy_command), str(self.frames[0])])
        table("Memory", "", "MB", "Howdy's pipeline, MB", "times smaller")
        row(
            "the four processes of a 60-frame attempt",
            f"{ours:.0f}",
            f"{theirs:.0f}",
            f"{theirs / ours:.1f}",
        )

    def recogniser(self) -> None:
        model = self.rig.folder / "recogniser.onnx"
        convert(next(self.networks.glob("*.espdl")), model)
        peers = partial(run, sys.executable, HERE / "runtimes.py")
        runs = [
            partial(run, self.probe, "recogniser", self.rig.build, 40),
            partial(peers, "openvino", model, 40),
            partial(peers, "onnxruntime", model, 40),
        ]
        turns = [[pairs(once()) for once in runs] for _ in range(5)]
        openvino = f"OpenVINO, {turns[0][1]['bits']:.0f}-bit, ms"
        columns = [openvino, "times faster", "ONNX Runtime, ms", "times faster"]
        table("The recogniser, on one thread", "", "ms", *columns)
        for key, name in (("warm", "one run"), ("cold", "loading and the first run")):
            mine, *theirs = (statistics.median(turn[i][key] for turn in turns) for i in range(3))
            row(name, ms(mine), *(cell for s in theirs for cell in (ms(s), f"{s / mine:.1f}")))

    def stages(self) -> None:
        names = ["camera", "find", "align", "describe", "photo", "score"]
        table("A frame, in ms", "frame", "decode", *names[1:], "all", "share of 1/30 s")
        for width, height, kind in [*((*size, "frame") for size in SIZES), (640, 480, "still")]:
            frames = self.remade(self.photos(STRANGER, 6, 5), width, height)
            seconds = pairs(run(self.probe, kind, self.rig.build, *frames))
            whole = sum(seconds.values())
            row(
                f"{width}x{height}" + (", face still" if kind == "still" else ""),
                *(ms(seconds[name]) for name in names),
                ms(whole),
                f"{whole / FRAME_SECONDS:.2f}",
            )

    def command(self, name: str, *words: Word, status: int | None = 0, runs: int = 5) -> None:
        seconds = median(partial(timed, *self.rig.wmlrc, *words, status=status), runs)
        row(name, ms(seconds), f"{seconds / self.howdy:.3f}")

    def commands(self) -> None:
        table("Commands, with one user", "", "ms", "in logins by Howdy's pipeline")
        self.rig.film(self.photos(STRANGER, 1, 15))
        self.command("`add`, from a camera", "add", self.user, "--label", "other")
        for name, pictures in {
            "10 photos": self.photos(STRANGER, 1, 10),
            "100 photos": self.photos(STRANGER, 1, 10) * 10,
            "3 photos of 50 megapixels": self.remade(self.photos(STRANGER, 1, 3), 8160, 6120),
        }.items():
            self.command(
                f"`add`, from {name}",
                "add",
                self.user,
                "--label",
                "other",
                "--from",
                *pictures,
                runs=3,
            )
        self.command("`remove`", "remove", self.user, "other", "--yes", runs=1)
        self.rig.film(self.frames)
        for words in (["test"], ["identify"], ["off"], ["on"], ["status"], ["cameras"]):
            self.command(f"`{words[0]}`", *words)
        self.command("`unlock`", "unlock", self.user)
        self.command("`doctor`", "doctor", status=None)

    def evaluations(self) -> None:
        table("Evaluations", "", "ms", "in logins by Howdy's pipeline")
        orl = self.faces / "orl"
        probes = [line.split("\t") for line in (orl / "probe-bare.tsv").read_text().splitlines()]
        for times in (1, 10):
            listed = self.rig.folder / "probes.tsv"
            listed.write_text("".join(f"{who}\t{orl / path}\n" for who, path in probes * times))
            lists: list[Word] = ["--enrol", orl / "enrol.tsv", "--probe", listed]
            size = f"200 enrolled, {len(probes) * times:,} probes"
            self.command(f"`eval verify`, {size}", "eval", "verify", *lists, runs=1)
            self.command(
                f"`eval identify`, wmlrc-th, {size}",
                "eval",
                "identify",
                "--cropped",
                "--method",
                "wmlrc-th",
                *lists,
                runs=1,
            )

    def users(self) -> None:
        if is_root("Making many users"):
            command = [sys.executable, "-B", str(HERE / "users.py"), str(self.rig.build)]
            subprocess.run([*command, self.faces], check=True)


SECTIONS: list[Callable[[Bench], None]] = [
    Bench.logins,
    Bench.nod,
    Bench.memory,
    Bench.recogniser,
    Bench.stages,
    Bench.commands,
    Bench.evaluations,
    Bench.users,
]


def main() -> None:
    # Importing cv2 sets this, which would give our programs its libraries.
    os.environ.pop("LD_LIBRARY_PATH", None)
    build, faces, networks = (Path(word).resolve() for word in sys.argv[1:4])
    with Rig(build) as rig:
        bench = Bench(rig, faces, networks)
        for section in SECTIONS:
            if not sys.argv[4:] or section.__name__ in sys.argv[4:]:
                section(bench)


if __name__ == "__main__":
    main()
