"""How Jupyter finds an object's table or picture."""


class ShownInNotebooks:
    __slots__ = ()

    def _repr_html_(self) -> str:
        from playout.report._notebook import html_of  # a lower layer

        return html_of(self)
