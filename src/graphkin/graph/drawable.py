"""Pictures of graphs and results, for notebooks and files. This is the one place that imports upwards, on first use."""

from graphkin.errors import GraphkinError


class Drawable:
    """Something that `graphkin.report` can draw."""

    __slots__ = ()

    def to_svg(self) -> str:
        """The picture that the command line writes with `--svg`."""
        from graphkin.report.pictures.dispatch import page_of

        return page_of(self).svg()

    def to_html(self) -> str:
        """The interactive page that the command line writes with `--html`."""
        from graphkin.report.pictures.dispatch import page_of

        return page_of(self).html()

    def _repr_svg_(self) -> str | None:
        try:
            return self.to_svg()
        except GraphkinError:  # too large to draw; the notebook shows the text form
            return None
