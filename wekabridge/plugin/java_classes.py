"""The Java source of each scheme's Weka class and of the filter, from their declared options."""

import inspect
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from wekabridge.learners.base import PACKAGE
from wekabridge.learners.nested import Nested
from wekabridge.learners.options import Choice, Number, Option, Switch, Whole, options_of
from wekabridge.schemes.costs import Matrix
from wekabridge.schemes.registry import SCHEMES
from wekabridge.schemes.resampled import Resampled

#: The names that Weka's own classifiers give these, which its interfaces and users expect.
_WEKAS_NAMES = {"estimator": "classifier", "n_estimators": "numIterations", "random_state": "seed"}

FILTER_PACKAGE = "weka.filters.imbalance"
_FILTER = """Rebalances the rows with one of wekabridge's samplers, as `wekabridge resample` does.

To measure a classifier, put this filter inside FilteredClassifier, where it changes the training
rows only. After applying it in the Preprocess tab, cross-validation would test on rebalanced and
synthetic rows, and flatter any classifier.
"""

_CLASS = """\
package {package};

import wekabridge.plugin.Setting;

public final class {name} extends wekabridge.plugin.Python{kind}{interfaces} {{
  private static final long serialVersionUID = 1L;
{properties}
  @Override
  protected Setting[] settings() {{
    return new Setting[] {{{settings}}};
  }}

  @Override
  protected String about() {{
    return {about};
  }}

  public static void main(String[] options) {{
    run{kind}(new {name}(), options);
  }}
}}
"""

_PROPERTY = """
  private static final Setting.{setting} {name} = new Setting.{setting}({declaration});

  @weka.core.OptionMetadata(displayName = "{name}", description = {tip}, displayOrder = {order})
  public {type} get{Name}() {{
    return {get};
  }}

  public void set{Name}({type} value) {{
    put({name}, {set});
  }}
"""


class _Shape(NamedTuple):
    """The kind of `Setting`, the property's type, and the way between the two."""

    setting: str
    type: str
    get: str = "({type}) value({name})"
    set: str = "value"
    tip: str = ""


def java_classes() -> dict[str, bytes]:
    """The sources, by relative path."""
    sampler = [option for option in options_of(Resampled) if option.flag != "-W"]
    classes = (
        _java_class(PACKAGE, s.name, "Classifier", options_of(s), s.__doc__ or "") for s in SCHEMES
    )
    return dict([*classes, _java_class(FILTER_PACKAGE, "Resample", "Filter", sampler, _FILTER)])


def _java_class(
    package: str, name: str, kind: str, options: Sequence[Option], about: str
) -> tuple[str, bytes]:
    seeded = any(option.name == "random_state" for option in options)
    base_last = sorted(options, key=lambda option: option.flag == "-W")
    source = _CLASS.format(
        package=package,
        name=name,
        kind=kind,
        interfaces=" implements weka.core.Randomizable" * seeded,
        properties="".join(_property(option, order) for order, option in enumerate(options)),
        settings=", ".join(map(_name, base_last)),
        about=json.dumps(re.sub(r"(?<!\n)\n(?!\n)", " ", inspect.cleandoc(about))),
    )
    return f"{package.replace('.', '/')}/{name}.java", source.encode()


def _property(option: Option, order: int) -> str:
    shape, name = _shape(option), _name(option)
    declaration = [option.flag, option.kind.allowed, option.help, *_values(option)]
    return _PROPERTY.format(
        setting=shape.setting,
        name=name,
        Name=name[0].upper() + name[1:],
        declaration=", ".join(map(json.dumps, declaration)),
        tip=json.dumps(option.help + shape.tip),
        order=order,
        type=shape.type,
        get=shape.get.format(type=shape.type, name=name),
        set=shape.set,
    )


def _shape(option: Option) -> _Shape:
    match option.kind:
        case Nested(many=True):
            return _Shape("Learners", "weka.classifiers.Classifier[]")
        case Nested():
            return _Shape("Learner", "weka.classifiers.Classifier")
        case Matrix():
            return _Shape("Costs", "weka.classifiers.CostMatrix", tip=" A 1 x 1 matrix is unset.")
        case Choice():
            chosen = "value.getSelectedTag().getReadable()"
            return _Shape("Choice", "weka.core.SelectedTag", "{name}.tag(value({name}))", chosen)
        case Switch():
            return _Shape("Switch", "boolean")
        case Whole() if option.default is not None:
            return _Shape("Whole", "int")
        case Number() if option.default is not None:
            return _Shape("Real", "double")
        case Whole() | Number():
            return _Shape("Text", "String", set="value.trim()", tip=" Blank is unset.")
    return _Shape("Text", "String")


def _values(option: Option) -> list[str]:
    """The default or defaults and then, for a choice, every value."""
    if isinstance(option.kind, Nested):
        return [learner.to_scheme(PACKAGE) for learner in option.kind.defaults]
    choices = option.kind.choices if isinstance(option.kind, Choice) else ()
    return [option.default_text, *map(str, choices)]


def _name(option: Option) -> str:
    camel_case = re.sub("_(.)", lambda match: match[1].upper(), option.name)
    return _WEKAS_NAMES.get(option.name, camel_case)
