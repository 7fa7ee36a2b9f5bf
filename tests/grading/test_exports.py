"""Reading the folders and zip files of learning platforms. No search runs here."""

import io
import unicodedata
import zipfile

import pytest

from mcts import grading
from mcts.grading import hand_ins, listing
from mcts.grading.listing import open_listing
from tests.grading.classroom import CORRECT, write_folder, write_zip


def unpack(source, output):
    """Return the hand-ins by name, and the warnings."""
    with open_listing(source, output) as (entries, warnings):
        submissions = hand_ins.sort_by_student(entries, warnings)
        for submission in submissions:
            hand_ins.copy(submission, output / submission.hand_in.file_name)
    return {hand_in.name: hand_in for hand_in, _ in submissions}, warnings


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


OLD, NEW = CORRECT + "# old", CORRECT
EXPORTS = {
    "plain": (
        {"Doe, Jane.py": NEW, "José Ñu/my_search.py": NEW, "Li Wei.zip": zipped({"lab/src/tree.py": NEW})},
        {"Doe, Jane": "Doe, Jane.py", "José Ñu": "my_search.py", "Li Wei": "Li Wei/lab/src/tree.py"},
    ),
    "wrapped, from macOS": (
        {
            unicodedata.normalize("NFD", "Lab 3/all/José/my_search.py"): NEW,
            "Lab 3/all/Bob/my_search.py": NEW,
            "Lab 3/all/Bob/.venv/lib/my_search.py": OLD,
            "__MACOSX/Lab 3/all/Bob/._my_search.py": "\0",
            "Lab 3/.DS_Store": "\0",
        },
        {"Bob": "my_search.py", "José": "my_search.py"},
    ),
    "one student": ({"Ann/my_search.py": NEW, "Ann/helpers.py": ""}, {"Ann": "my_search.py"}),
    "moodle": (
        {
            "Müller, Zoë_101_assignsubmission_file_/my_search.py": NEW,
            "Müller, Zoë_101_assignsubmission_onlinetext_/onlinetext.html": "Hello",
            "Li Wei_102_assignsubmission_file/my_search.py": NEW,
            "Li Wei_103_assignsubmission_file_my_search.py": NEW,
            "Only Report_104_assignsubmission_file_report.pdf": "%PDF",
        },
        {
            "Li Wei (102)": "my_search.py",
            "Li Wei (103)": "my_search.py",
            "Müller, Zoë": "my_search.py",
            "Only Report": "",
        },
    ),
    "canvas": (
        {
            "doejane_1234_90001_my_search.py": OLD,
            "doejane_1234_100002_my_search-1.py": NEW,
            "doejane_1234_90003_helpers-2.py": "",
            "o'neilpat_LATE_77_90004_lab 3.py": NEW,
        },
        {"doejane": "my_search.py", "o'neilpat": "lab 3.py"},
    ),
    "only like canvas": (
        {"lab_1_2_ann.py": NEW, "lab_1_2_bob.py": NEW},
        {"lab_1_2_ann": "lab_1_2_ann.py", "lab_1_2_bob": "lab_1_2_bob.py"},
    ),
    "blackboard": (
        {
            "Lab_3_j_doe_attempt_2027-01-02-09-00-00_my_search.py": OLD,
            "Lab_3_j_doe_attempt_2027-01-03-08-00-00_my_search.py": NEW,
            "Lab_3_j_doe_attempt_2027-01-03-08-00-00.txt": "Name: Jané Doe (j_doe)\r\nAssignment: Lab_3\r\n",
            "Lab_3_wli_attempt_2027-01-02-10-00-00_my_search.py": NEW,
        },
        {"Jané Doe": "my_search.py", "wli": "my_search.py"},
    ),
    "brightspace": (
        {
            "11-500 - Ann Lee-Smith - Jan 9, 2027 1130 AM/my_search.py": OLD,
            "11-500 - Ann Lee-Smith - Jan 9, 2027 105 PM/my_search.py": NEW,
            "11-500 - Ann Lee-Smith - Dec 30, 2026 1159 PM/my_search.py": OLD,
            "12-500 - Bo Ng - Jan 9, 2027 900 AM - my_search.py": NEW,
            "index.html": "",
        },
        {"Ann Lee-Smith": "my_search.py", "Bo Ng": "my_search.py"},
    ),
    "the skeleton beside the answer": (
        {
            "Ann/my_search.py": "def search():\n    raise NotImplementedError",
            "Ann/final.py": NEW,
            "Bo/a.py": NEW,
        },
        {"Ann": "final.py", "Bo": "a.py"},
    ),
}


@pytest.mark.parametrize("pack", [write_folder, write_zip])
@pytest.mark.parametrize("platform", EXPORTS)
def test_each_student_gets_a_name_and_the_latest_search(tmp_path, platform, pack):
    files, expected = EXPORTS[platform]
    students, _ = unpack(pack(tmp_path / "in", files), tmp_path / "out")
    assert [(name, hand_in.search) for name, hand_in in students.items()] == list(expected.items())
    for hand_in in students.values():
        assert (
            not hand_in.search or (tmp_path / "out" / hand_in.file_name / hand_in.search).read_text() == NEW
        )


def test_names_in_utf_8_are_read_without_their_flag(tmp_path):
    data = zipped({"JosXX.py": NEW}).replace(b"XX", "é".encode())
    assert list(unpack(write_folder(tmp_path, {"in.zip": data}) / "in.zip", tmp_path / "out")[0]) == ["José"]


def test_no_path_leads_out_of_the_output(tmp_path):
    outside = ["../up.py", "Ann/../../../up.py", "..\\up.py", f"{tmp_path}/absolute.py", "C:\\drive.py"]
    files = dict.fromkeys([*outside, "Ann/my_search.py", "con/a:b.py", "ann\n/x.py", "é" * 200 + ".py"], NEW)
    files["Bo.zip"] = zipped({"../../../../inner.py": NEW})
    output = tmp_path / "a" / "out"
    students, warnings = unpack(write_zip(tmp_path / "in.zip", files), output)
    assert len(warnings) == len(outside)
    assert {path for path in tmp_path.rglob("*") if path.is_file() and output not in path.parents} == {
        tmp_path / "in.zip"
    }
    assert (students["con"].file_name, students["con"].search) == ("_con", "a_b.py")
    assert (students["Bo"].search, len(students)) == ("", 5)


def test_a_link_is_not_followed(tmp_path, symlink):
    write_folder(tmp_path, {"secret.py": NEW, "in/Ann/notes.txt": "", "in/Bo.py": NEW})
    symlink(tmp_path / "secret.py", tmp_path / "in/Ann/my_search.py")
    students, warnings = unpack(tmp_path / "in", tmp_path / "out")
    assert (students["Ann"].search, warnings) == ("", ["Ann/my_search.py was skipped: it is a link."])


def test_a_huge_or_damaged_file_fails_only_its_student(tmp_path):
    files = {"Ann/my_search.py": "#" * (2 * hand_ins.MB), "Bo.zip": "no zip", "Cy/my_search.py": NEW}
    source = write_zip(tmp_path / "in.zip", files)
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("Di/my_search.py", "# intact")
    source.write_bytes(source.read_bytes().replace(b"# intact", b"# broken"))
    students, _ = unpack(source, tmp_path / "out")
    assert {name: hand_in.notes for name, hand_in in students.items() if not hand_in.search} == {
        "Ann": ["my_search.py was skipped: it is larger than 1 MB."],
        "Bo": ["Bo.zip was skipped: it is not a zip file, or is damaged."],
        "Di": ["my_search.py was skipped: it is damaged in the zip file."],
    }


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (hand_ins, "MAX_CLASS_BYTES", "of code and data"),
        (hand_ins, "MAX_HAND_INS", "3 hand-ins"),
        (listing, "MAX_ENTRIES", "more than 2 files"),
    ],
)
@pytest.mark.parametrize("pack", [write_folder, write_zip])
def test_an_oversized_class_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, pack, module, limit, words
):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ValueError, match=words):
        grading.grade(pack(tmp_path / "in", dict.fromkeys(["a.py", "b.py", "c.py"], NEW)), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("source", "output", "words"),
    [
        ("missing", "out", "there is no folder or zip file"),
        ("in/a.py", "out", "is not a zip file"),
        ("reports", "out", "it has no hand-in"),
        ("in", "in", "would write into"),
        ("in", "in/a.py", "is a file"),
        ("in", "mine", "was not written by grading"),
    ],
)
def test_an_unusable_source_or_output_is_refused(tmp_path, source, output, words):
    write_folder(tmp_path, {"in/a.py": NEW, "mine/grades.csv": "kept", "reports/Ann.pdf": ""})
    with pytest.raises(ValueError, match=words):
        grading.grade(tmp_path / source, tmp_path / output)
