import pytest

from wekabridge import InputError
from wekabridge.support.files import atomic_write, check_output, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "é out.txt"
    write_text(path, "old")
    with pytest.raises(ZeroDivisionError), atomic_write(path) as out:
        out.write(b"new")
        out.write(1 / 0)
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_unusable_outputs_are_refused(tmp_path):
    source, link = tmp_path / "in", tmp_path / "link"
    source.touch()
    link.symlink_to(source)
    causes = {link: "also an input", tmp_path: "not a regular", tmp_path / "a/b": "no folder"}
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            check_output(path, [source])
