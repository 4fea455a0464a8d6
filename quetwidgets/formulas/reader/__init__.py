"""The one reader of rules, whether they are written in algebra, in words or in LaTeX.

`tokens` splits the text, and `chart` finds every way to read it by the `grammar`, whose lines are
in phrases/. `readings` then takes the likeliest, or asks.
"""
