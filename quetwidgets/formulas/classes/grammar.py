"""The ways to speak of a class, so that classes can be joined into sentences that read well."""

from typing import NamedTuple


class Words(NamedTuple):
    """
    name       the Python expression, as in multiple_of(3)
    phrase     the label, inside a sentence
    wants      what follows "rule 3 wants"
    predicate  what follows "12 is"
    negated    what follows "not"
    is_noun    whether it can be listed with other nouns, as in "a prime or a square"
    joint      the operation that made it, if any
    """

    name: str
    phrase: str
    wants: str
    predicate: str
    negated: str
    is_noun: bool
    definition: str = ""
    joint: str = ""

    def grouped(self, *joints: str) -> "Words":
        """The same words, in brackets if one of these joints made them."""
        if self.joint not in joints:
            return self
        return THAT_IS.words(f"({self.name})", f"({self.phrase})", said=f"({self.predicate})")


class Form(NamedTuple):
    """A pattern for each part of Words.

    >>> A_NUMBER.words("ends_in(5)", "ending in 5")[2:5]
    ('a number ending in 5', 'one ending in 5', 'ending in 5')
    """

    wants: str
    predicate: str
    negated: str = "{}"
    is_noun: bool = True

    def words(
        self, name: str, phrase: str, definition: str = "", joint: str = "", said: str = ""
    ) -> Words:
        """`said` is how the phrase reads in a sentence, if that is different."""
        wants, predicate = self.wants.format(said or phrase), self.predicate.format(said or phrase)
        negated = self.negated.format(phrase)
        return Words(name, phrase, wants, predicate, negated, self.is_noun, definition, joint)


def noun(pattern: str) -> Form:
    return Form(pattern, pattern)


THAT_IS = Form("a number that is {}", "{}", is_noun=False)
A_NUMBER = Form("a number {}", "one {}")
A_NUMBER_WITH = Form("a number with {}", "one with {}")
A_KIND_OF = Form("a {}", "a {}", "a {}")
"""As in "not a multiple of 3", where "not prime" needs no article."""
