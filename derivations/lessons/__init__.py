"""A gallery of losses and six lessons. `python -m verify.derivations.lessons` writes them to reports/lessons/."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from verify import Lesson, margin_loss

from . import ece_jumps, finding_the_error, gallery, logistic_and_hinge, proper_losses, smce_by_hand

EXPONENTIAL = "The exponential loss"

LESSONS: dict[str, tuple[str, Callable[[], Lesson]]] = {
    "1-exponential-loss": (EXPONENTIAL, lambda: margin_loss("2*exp(-u)", timeout=600).lesson(title=EXPONENTIAL)),
    "2-logistic-and-hinge": (logistic_and_hinge.TITLE, logistic_and_hinge.write),
    "3-proper-losses": (proper_losses.TITLE, proper_losses.write),
    "4-smce-by-hand": (smce_by_hand.TITLE, smce_by_hand.write),
    "5-ece-jumps": (ece_jumps.TITLE, ece_jumps.write),
    "6-finding-the-error": (finding_the_error.TITLE, finding_the_error.write),
}


def write_all(folder: Path) -> None:
    index = Lesson("Lessons")
    index.say(r"""Each lesson is a page to read and a notebook to run. A line that ends in $\checkmark$ was proved by
    the checker, and one marked false has a checked counterexample. A notebook checks its lines again, and your
    answers to its exercises.""")
    # The gallery takes as long as all the lessons. Matplotlib does not let threads draw side by side.
    with ProcessPoolExecutor(1, get_context("spawn")) as other_process:
        saving = other_process.submit(_save_gallery, folder / "gallery.md")
        for name, (title, write) in LESSONS.items():
            lesson = write()
            files = {"page": f"{name}.md", "notebook": f"{name}.ipynb"}
            for file in files.values():
                lesson.save(folder / file)
            index.links(title, files)
        saving.result()
    index.links(gallery.TITLE, {"page": "gallery.md"})
    index.save(folder / "README.md")


def _save_gallery(file: Path) -> None:
    gallery.write().save(file)
