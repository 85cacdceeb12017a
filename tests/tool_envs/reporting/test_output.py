"""A report replaces its own untouched files, and no others."""

import shutil

import pytest
from PIL import Image

from tests.support.stored import SAMPLES
from tool_envs.reporting import page_in
from tool_envs.reporting.output import write_files

pytestmark = pytest.mark.filterwarnings("ignore:.*(left alone|earlier release)")

PNG = (SAMPLES / "report" / "plots" / "reward.png").read_bytes()
BOTH = {"reward.png": PNG, "checkpoints.png": PNG}
ONE = BOTH | {"checkpoints.png": None}
NAMES = ["report.html", "plots/reward.png", "plots/checkpoints.png"]


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_report_replaces_its_earlier_self_even_in_a_copied_folder(tmp_path, recwarn):
    write_files(tmp_path / "a", "first", BOTH)
    folder = shutil.copytree(tmp_path / "a", tmp_path / "b")
    page, (figure,) = write_files(folder, "second", ONE)
    assert sorted(files(folder)) == ["plots/reward.png", "report.html"]
    assert page.read_text().startswith("second")
    with Image.open(figure) as image:
        image.verify()
    assert not recwarn.list


def edit(path):
    path.write_bytes(b" " + path.read_bytes())


def append(path):
    path.write_bytes(path.read_bytes() + b"A note.")


def empty(path):
    path.write_bytes(b"")


def link(path):
    (elsewhere := path.parent / "kept").mkdir()
    path.symlink_to(path.rename(elsewhere / path.name))


def broken_link(path):
    path.unlink()
    path.symlink_to(path.with_name("gone"))


def folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("change", [edit, append, empty, link, broken_link, folder])
def test_what_the_user_changed_is_left_alone_and_the_report_is_still_whole(tmp_path, name, change):
    write_files(tmp_path, "first", BOTH)
    change(path := tmp_path / name)
    before = path.lstat().st_ino, files(tmp_path).get(name)
    second = write_files(tmp_path, "second", ONE)
    page, (figure,) = write_files(tmp_path, "third", ONE)
    assert (path.lstat().st_ino, files(tmp_path).get(name)) == before
    assert (page, [figure]) == second
    assert page == page_in(tmp_path)
    assert page.read_text().startswith("third")
    assert figure.read_bytes().startswith(PNG[:-12])


def test_a_copy_under_another_name_is_the_users(tmp_path):
    page, (figure, _) = write_files(tmp_path, "first", BOTH)
    copies = [
        shutil.copy(page, tmp_path / "report-2.html"),
        shutil.copy(figure, figure.with_stem("reward-2")),
    ]
    before = [copy.read_bytes() for copy in copies]
    edit(page)
    assert write_files(tmp_path, "second", BOTH)[0].name == "report-3.html"
    assert [copy.read_bytes() for copy in copies] == before


def test_the_usual_name_is_taken_again_once_it_is_free(tmp_path):
    (own := tmp_path / "report.html").write_text("mine")
    write_files(tmp_path, "first", {})
    own.unlink()
    write_files(tmp_path, "second", {})
    assert list(files(tmp_path)) == ["report.html"]


def test_a_file_named_like_the_folder_of_figures_is_left_alone(tmp_path):
    (tmp_path / "plots").write_text("mine")
    assert write_files(tmp_path, "page", ONE)[1] == [tmp_path / "plots-2" / "reward.png"]
    assert (tmp_path / "plots").read_text() == "mine"


def test_a_report_of_the_first_release_is_replaced_and_its_page_is_kept(tmp_path):
    shutil.copytree(SAMPLES / "report", tmp_path, dirs_exist_ok=True)
    append(tmp_path / "report.html")
    (tmp_path / "plots" / "checkpoints.png").write_bytes(PNG[:300])
    (tmp_path / "report.old.html").write_text("mine")
    before = files(tmp_path)
    written = write_files(tmp_path, "new", ONE)
    assert written == (tmp_path / "report.html", [tmp_path / "plots" / "reward.png"])
    after = files(tmp_path)
    assert after["report.old-2.html"] == before["report.html"]
    assert (after["plots/checkpoints.png"], after["report.old.html"]) == (PNG[:300], b"mine")
