"""The named classes of numbers, as records. `quetwidgets.classes` makes rules of them."""
