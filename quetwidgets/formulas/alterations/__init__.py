"""The named alterations, as records. `quetwidgets.alter` makes rules of them."""
