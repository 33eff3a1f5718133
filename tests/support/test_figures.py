from xml.etree import ElementTree

from wekabridge.support.figures import image, new_figure

LABELS = ["$\\nonsense_$", "<b>&", "患者"]


def labelled():
    figure, axes = new_figure()
    axes.bar(LABELS, [1, 2, 3])
    axes.set_title("$5 or $6\x01")
    return figure


def test_users_text_stays_text():
    assert {*LABELS, "$5 or $6"} <= set(ElementTree.fromstring(image(labelled())).itertext())


def test_equal_figures_give_equal_bytes():
    assert image(labelled()) == image(labelled())
