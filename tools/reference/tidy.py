"""Adds what griffe cannot see for itself, and hides what is private."""

import copy
import pkgutil
import re
from itertools import takewhile

import griffe

# Users only give these their arguments, so what they keep of them is left out.
DECLARED = {"Cards", "Deck", "Die", "Field", "Int", "Named", "Option", "Pile", "Seat"}
# Other classes come from a function, so their constructors are left out.
MADE_BY_USERS = {"Choice", "Rng", *DECLARED} - {"Field"}
HIDDEN_BASE = re.compile(r"\._|^typing\.Generic")


class FieldComments(griffe.Extension):
    """A field's docstring is the comment at the end of its line, or else right above it."""

    def on_attribute_instance(self, *, attr: griffe.Attribute, **_: object) -> None:
        lines = attr.lines_collection[attr.filepath]
        above = takewhile(lambda line: re.match(" *#", line), reversed(lines[: attr.lineno - 1]))
        text = lines[attr.endlineno - 1].partition("  # ")[2]
        text = text or " ".join(line.strip(" #") for line in reversed([*above]))
        if text and not attr.docstring:
            attr.docstring = griffe.Docstring(text[0].upper() + text[1:].removesuffix(".") + ".")


def tidy(obj: griffe.Alias | griffe.Object) -> griffe.Alias | griffe.Object:
    """Changes a public object and its members in place."""
    target = obj.final_target if obj.is_alias else obj
    if not target.docstring and (text := native_docstring(obj)):
        target.docstring = griffe.Docstring(text, parent=target)
    if obj.is_attribute:
        target.annotation = spelled_out(target.annotation, target)
    elif obj.is_function:
        for form in [target, *(target.overloads or ())]:
            form.parameters = griffe.Parameters(*filter(is_public, form.parameters))
            form.returns = None if form.name == "__init__" else spelled_out(form.returns, target)
            for one in form.parameters:
                one.annotation = spelled_out(one.annotation, target)
                one.default = spelled_out(one.default, target)
    else:
        for one in target.parameters:  # `self.seat = seat` has the parameter's type
            if field := target.attributes.get(one.name):
                field.annotation = field.annotation or one.annotation
        if obj.name not in MADE_BY_USERS:
            target.members.pop("__init__", None)
        elif "__init__" in target.inherited_members:
            target.set_member("__init__", copy.copy(target["__init__"].final_target))
        if obj.name in DECLARED:
            for name, field in target.attributes.items():
                if not field.docstring:
                    target.members.pop(name, None)
        target.bases = [one for one in target.bases if not HIDDEN_BASE.search(one.canonical_path)]
        for name, member in obj.all_members.items():
            if not re.match("_[^_]", name):
                tidy(member)
    return obj


def is_public(parameter: griffe.Parameter) -> bool:
    """One that takes only None is there to catch a mistake."""
    return parameter.name[0] != "_" and str(parameter.annotation or "") != "None"


def native_docstring(obj: griffe.Alias | griffe.Object) -> str:
    """What bindings/ says of a name in a stub, less the signature that pybind11 adds."""
    if obj.filepath.suffix != ".pyi" or obj.name.startswith("_"):
        return ""
    return re.sub(r"\A\w+\(self.*\n*", "", pkgutil.resolve_name(obj.path).__doc__ or "")


def spelled_out(code: griffe.Expr | str | None, owner: griffe.Object) -> str | None:
    """With values in place of the package's aliases and constants, which users cannot import."""
    if not isinstance(code, griffe.Expr):
        return code and re.sub(r"""^'([^"]*)'$""", r'"\1"', code)
    if not isinstance(code, griffe.ExprName | griffe.ExprAttribute):
        return "".join(spelled_out(part, owner) for part in code.iterate(flat=False))
    if not code.canonical_path.startswith("playout."):
        return str(code)
    target = owner.modules_collection[code.canonical_path]
    if target.is_attribute and target.parent.is_module and "TypeVar(" not in str(target.value):
        return spelled_out(target.value, owner)
    return target.name.lstrip("_")
