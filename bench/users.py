"""Commands by the number of users, whose accounts exist only in a mount namespace. Needs root.

users.py BUILD FACES
"""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from frames import photos
from report import ms, row, table
from rig import Rig, Word, median, run, timed

COUNTS = (1, 100, 10_000)
FIRST_UID = 3_000_000  # as in probe.c
BULK_PEOPLE = 20
PERSON = "s01"


def run_among_accounts() -> None:
    """Runs this script again, where there are also the accounts user0, user1 and so on."""
    numbers = range(max(COUNTS))
    with tempfile.TemporaryDirectory() as folder:
        added = {
            "passwd": (f"user{i}:x:{FIRST_UID + i}:100::/:/bin/sh\n" for i in numbers),
            "shadow": (f"user{i}:*:20000::::::\n" for i in numbers),
        }
        Path(folder, "passwd").write_text(
            Path("/etc/passwd").read_text() + "".join(added["passwd"])
        )
        Path(folder, "shadow").write_text("root:*:20000::::::\n" + "".join(added["shadow"]))
        mounts = "".join(f'mount --bind "$0/{name}" /etc/{name} && ' for name in added)
        again = [sys.executable, "-B", *sys.argv, "inside"]
        unshare = ["unshare", "--mount", "--propagation", "private"]
        subprocess.run([*unshare, "sh", "-c", mounts + 'exec "$@"', folder, *again], check=True)


def measure(rig: Rig, faces: Path, count: int) -> dict[str, float]:
    def command(*words: Word, runs: int = 3, status: int | None = 0) -> float:
        return median(partial(timed, *rig.wmlrc, *words, status=status), runs)

    run(rig.build / "bench/probe", "populate", rig.folder / "models", 0, count - 1)
    looks = rig.folder / "looks"
    return {
        "login": median(partial(rig.login, "root"), 11),
        "login, not enrolled": median(partial(rig.login, "nobody", status=1), 11),
        "`list`, the first time": command("list", runs=1),
        "`list`": command("list"),
        "`status`": command("status"),
        "`doctor`": command("doctor", status=None),
        "`identify`": command("identify", photos(faces, PERSON, 6, 1)[0]),
        "`add`": command(*enrolment(faces)),
        "`rebind`": command("rebind"),
        "`export`": command("export", "--force", looks, runs=1),
        "`import`": command("import", "--force", looks, runs=1),
    }


def enrolment(faces: Path) -> list[Word]:
    return ["add", "root", "--force", "--label", "bench", "--from", *photos(faces, PERSON, 1, 5)]


def by_count(build: Path, faces: Path) -> None:
    with Rig(build) as rig:
        rig.film(photos(faces, PERSON, 6, 3))
        run(*rig.wmlrc, *enrolment(faces))
        results = [measure(rig, faces, count) for count in COUNTS]
    title = "By the number of users, in ms (and as a ratio to one user)"
    table(title, "", *(f"{count:,}" for count in COUNTS))
    for name, first in results[0].items():
        row(name, ms(first), *(f"{ms(r[name])} ({r[name] / first:.1f})" for r in results[1:]))


def in_bulk(build: Path, faces: Path) -> None:
    with Rig(build) as rig:
        rig.film(photos(faces, PERSON, 6, 3))
        others = sorted(path.name for path in faces.glob("gt/s*") if path.name != PERSON)
        for number, person in enumerate(others[:BULK_PEOPLE]):
            folder = rig.folder / f"people/user{number}"
            folder.mkdir(parents=True)
            for photo in photos(faces, person, 1, 5):
                shutil.copy(photo, folder)
        one = timed(*rig.wmlrc, *enrolment(faces))
        bulk = partial(timed, *rig.wmlrc, "add", "--all", "--from", rig.folder / "people")
        table(f"`add --all`, {BULK_PEOPLE} people of 5 photos", "", "ms", "in `add`s of one")
        for name in ("the first time", "again"):
            seconds = bulk()
            row(name, ms(seconds), f"{seconds / one:.1f}")


if __name__ == "__main__":
    if sys.argv[3:] == ["inside"]:
        for section in (by_count, in_bulk):
            section(*map(Path, sys.argv[1:3]))
    else:
        run_among_accounts()
