"""One character, or a few taken together: a dream cut down to the dreamer's dealings with them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from dreamcoder.cast.applying import Cast
from dreamcoder.cast.cast_list import name_key
from dreamcoder.cast.mentions import name_in, names_in
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import listing, log, plural
from dreamcoder.records import Code, Coding, Dream, Member
from dreamcoder.scheme.categories import CHARACTERS
from dreamcoder.scheme.character import Character
from dreamcoder.scheme.codes import DREAMER, FAMILY, IDENTITIES, MERGED, is_character, merge
from dreamcoder.scheme.notation import NotationError, read_character
from dreamcoder.study.corpus import Corpus

INTERACTIONS = "aggression", "friendliness", "sexuality"
_KIN = {word: symbol for symbol, word in IDENTITIES.items() if symbol in FAMILY}
_ONE_OF_A_KIND = frozenset("FMHW")


def meant(member: Member, coding: Coding) -> list[int]:
    """The listed characters whom one of a party may be. A table names them by their code alone."""
    symbol, link = member
    alike = [index for index, own in enumerate(coding.characters) if own.symbol == symbol]
    return [link] if link in alike and link is not None else alike


@lru_cache(maxsize=65_536)
def _names(evidence: str) -> frozenset[str]:
    return frozenset(name for name, _ in names_in(evidence))


def _is_unique(symbol: str) -> bool:
    return Character.of(symbol).identity in _ONE_OF_A_KIND


@dataclass
class Focus:
    """Whom to count: by code, by identity, or by name. `usual` is a series' code for a name."""

    title: str
    symbols: set[str] = field(default_factory=set)
    identities: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    usual: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def chosen(cls, corpus: Corpus, indices: Sequence[int], cast: Cast) -> "Focus":
        """Those whom --character names."""
        typed = [w.strip() for own in corpus.choice.character for w in re.split("[,;]", own)]
        if not (typed := list(filter(None, typed))):
            raise DreamcoderError("--character takes a code or a name, such as 1FMA or Howard.")
        focus = cls("")
        titles = [focus._add(who, corpus, indices, cast) for who in typed]
        focus.title = " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))
        if all(focus._is_lost(corpus.codings[index]) for index in indices):
            raise DreamcoderError(
                f"Merged codes don't tell {focus.title} from others. Give a merged code or a name."
            )
        return focus

    def _add(self, who: str, corpus: Corpus, indices: Sequence[int], cast: Cast) -> str:
        if who[0].isdigit():
            try:
                self.symbols.add(symbol := read_character(who))
            except NotationError as error:
                raise DreamcoderError(f"--character: {error}.") from error
            return f"{short_words(symbol)} ({symbol})"
        if identity := _KIN.get(who.casefold()):
            self.identities.add(identity)
            return who.casefold()
        if not (usual := self.add_name(who, corpus, indices, cast)):
            found = (c.evidence for i in indices for c in corpus.codings[i].characters)
            names = Counter(filter(None, map(name_in, filter(None, found))))
            known = listing(name for name, _ in names.most_common(12))
            hint = f"The frequent names are: {known}." if names else "The table has no names."
            raise DreamcoderError(
                f"No character is called '{who}'. {hint} Give a code such as 1FMA, a word such as "
                "mother or brother,sister, or a --cast list that has the name."
            )
        for symbol in sorted(filter(_is_unique, usual)):
            log.info(f"{who} is {symbol}, so an unnamed {short_words(symbol)} counts as {who}.")
        return who

    def add_name(self, name: str, corpus: Corpus, indices: Sequence[int], cast: Cast) -> set[str]:
        """Gives the codes that the name mostly has, in one series or another."""
        self.names.add(key := name_key(name))
        listed = {own.casefold(): code for (own, who), code in cast.items() if name_key(who) == key}
        given: dict[str, Counter[str]] = {}
        for index in indices:
            own = given.setdefault(corpus.rows[index].dream.series, Counter())
            for character in corpus.codings[index].characters:
                if character.evidence and key in _names(character.evidence):
                    own[character.symbol] += 1
        for series, own in given.items():
            commonest = own.most_common(1)[0][0] if own else None
            if code := listed.get(series.casefold()) or listed.get("") or commonest:
                self.usual[series, key] = code
        return {code for (_, own), code in self.usual.items() if own == key}

    def _is_lost(self, coding: Coding) -> bool:
        finer = self.identities or any(merge(symbol) != symbol for symbol in self.symbols)
        return coding.scheme == MERGED and bool(finer)

    def _by_code(self, symbol: str) -> bool:
        return symbol in self.symbols or (
            is_character(symbol) and Character.of(symbol).identity in self.identities
        )

    def _listed(self, coding: Coding, dream: Dream) -> set[int]:
        found = {i for i, own in enumerate(coding.characters) if self._by_code(own.symbol)}
        for name in self.names:
            if usual := self.usual.get((dream.series, name)):
                found.update(_called(name, usual, coding.characters, dream.text))
        return found

    def _dealings(self, coding: Coding, listed: set[int], name: str) -> Iterator[Code | None]:
        """A category's events with them, and None for each that may be another's."""
        for event in coding.codes.get(name, ()):
            sides = event.members
            for own, other in zip(sides, sides[::-1], strict=True) if len(sides) == 2 else ():
                if any(symbol == DREAMER for symbol, _ in own):
                    each = [set(meant(member, coding)) for member in other]
                    by_code = any(self._by_code(symbol) for symbol, _ in other)
                    if by_code or any(some and some <= listed for some in each):
                        yield event
                        break
                    if any(some & listed for some in each):
                        yield None

    def on(self, coding: Coding, dream: Dream) -> Coding:
        """The coding with only them, and the interactions between them and the dreamer."""
        if self._is_lost(coding) or CHARACTERS.name not in coding.codes:
            return replace(coding, codes={})
        listed = self._listed(coding, dream)
        codes = {CHARACTERS.name: tuple(coding.characters[index] for index in sorted(listed))}
        for name in filter(coding.codes.__contains__, INTERACTIONS):
            codes[name] = tuple(filter(None, self._dealings(coding, listed, name)))
        return Coding(codes, coding.scheme)

    def cautions(self, corpus: Corpus, indices: Sequence[int]) -> Iterator[str]:
        unclear = 0
        for index in indices if self.names else ():
            listed = self._listed(coding := corpus.codings[index], corpus.rows[index].dream)
            unclear += sum(
                e is None for n in INTERACTIONS for e in self._dealings(coding, listed, n)
            )
        if unclear:
            yield (
                f"Not counted: {plural(unclear, 'interaction')} that may be with {self.title}, or "
                "with someone of the same code in that dream. The indices may be too low by that."
            )


def _called(name: str, usual: str, characters: Sequence[Code], report: str) -> list[int]:
    """The characters who go by a name. "My husband" is Howard too, if Howard is the husband.

    Codes typed by hand have no words. One of them is taken to be the name that the report has.
    """
    every = list(enumerate(characters))
    if named := [i for i, own in every if own.evidence and name in _names(own.evidence)]:
        return named
    same = [(i, own) for i, own in every if own.symbol == usual]
    if _is_unique(usual) and same:
        return [i for i, own in same if not name_in(own.evidence or "")]
    alike = same or [(i, own) for i, own in every if own.symbol == merge(usual)]
    wordless = [i for i, own in alike if not own.evidence]
    written = wordless and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", name_key(report))
    return wordless[:1] if written else []


def short_words(symbol: str) -> str:
    """A code in as few words as tell it from others: "mother", "known male", "stranger group"."""
    who = Character.of(symbol)
    status, gender, identity, age = who.words
    implied = who.identity in "FMXBTHWAD" or who.gender in "JI"
    words = [identity, gender * (not implied), age * (who.age != "A"), status * (who.status != "1")]
    return ", ".join(filter(None, words))
