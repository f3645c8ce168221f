"""What all results share."""

from typing import ClassVar


class Result:
    """Something that `draw` and `save` take, and that Jupyter shows as a picture."""

    _family: ClassVar[str]
    """The name of the modules in ``drawing`` and ``formats`` that draw it and write it."""

    def _repr_png_(self) -> bytes | None:
        from knightgraph.drawing.figures import notebook_picture

        return notebook_picture(self)
