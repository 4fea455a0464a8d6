"""Exact integer functions.

sympy has most of them, but takes 10 s or more to import in a browser, and the lessons use them all.
Its totient, sigma and harmonic also measured 23 to 130 times slower than these.
"""
