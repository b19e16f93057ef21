"""From findings to domains and their words.

Routes name the domains. Models and labels add to the domain that they mention.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from cli.analyze.findings import Finding, Label, Model, Route
from cli.analyze.vocabulary import (
    CREDENTIAL,
    label_words,
    name_words,
    path_segments,
    subject_words,
)
from tether.language.words import stem

MAX_DOMAINS = 100
MAX_WORDS = 100
MAX_LABEL_WORDS = 6  # A longer text is a sentence, most of whose words belong to no domain.

# How much one mention counts.
NAME, LABEL, FIELD = 3, 2, 1

ROUTE_FOLDERS = {"routes", "routers", "endpoints", "controllers", "blueprints"}
MODEL_FOLDERS = {"models", "model", "entities", "entity", "domain"}


@dataclass
class Domain:
    name: list[str]
    scores: Counter[str] = field(default_factory=Counter)

    def add(self, words: Iterable[str], weight: int) -> None:
        for word in words:
            self.scores[word] += weight


class Domains:
    def __init__(self) -> None:
        self.by_stems: dict[tuple[str, ...], Domain] = {}

    def named(self, words: list[str]) -> Domain:
        """`Order` and `orders` are one domain, spelled as it was first seen."""
        return self.by_stems.setdefault(_stems(words), Domain(words))

    def mentioned_in(self, words: list[str]) -> Domain | None:
        """The first that the words mention, by its longest name."""
        stems = _stems(words)
        runs = (stems[a:b] for a in range(len(stems)) for b in range(len(stems), a, -1))
        return next((self.by_stems[run] for run in runs if run in self.by_stems), None)


def lexicon(found: Mapping[PurePath, Sequence[Finding]]) -> dict[str, list[str]]:
    domains = Domains()
    for file, findings in found.items():
        _add_routes(domains, file, [each for each in findings if isinstance(each, Route)])
    every = [(file, finding) for file, findings in found.items() for finding in findings]
    models = [(file, model) for file, model in every if isinstance(model, Model)]
    # Those that may found a domain go first, and short names before long: Order, then OrderLine.
    models.sort(key=lambda pair: (not _is_entity(*pair), len(name_words(pair[1].name))))
    for file, model in models:
        _add_model(domains, file, model)
    _add_labels(domains, [label for _, label in every if isinstance(label, Label)])
    return _ranked(domains)


def _add_routes(domains: Domains, file: PurePath, routes: list[Route]) -> None:
    # A router with a route at its root, or in a file of its own, is mounted under its subject.
    under_subject = file.parent.name.lower() in ROUTE_FOLDERS or any(
        route.mounted and not route.path.lstrip("/^")[:1].isalpha() for route in routes
    )
    for route in routes:
        segments = path_segments(route.path)
        name = (
            subject_words(route.group)
            or (_subject(file) if route.mounted and under_subject else [])
            or (segments[0] if segments else [])
        )
        if name:
            domain = domains.named(name)
            domain.add((word for segment in segments for word in segment), NAME)
            domain.add(name_words(route.description), LABEL)


def _add_model(domains: Domains, file: PurePath, model: Model) -> None:
    name = name_words(model.name)
    domain = domains.mentioned_in(name) or domains.mentioned_in(name_words(model.group))
    if not domain and name and _is_entity(file, model):
        domain = domains.mentioned_in(_subject(file)) or domains.named(name)
    if domain and (model.fields or model.stored):
        domain.add(name, NAME)
        for field_name in model.fields:
            if not CREDENTIAL.search(field_name):
                domain.add(name_words(field_name), FIELD)


def _add_labels(domains: Domains, labels: list[Label]) -> None:
    alone = not domains.by_stems
    for label in labels:
        if CREDENTIAL.search(label.key) or len(label.text.split()) > MAX_LABEL_WORDS:
            continue
        domain = domains.mentioned_in(name_words(label.key))
        if alone and (sections := path_segments("/".join(label.key.split(".")[:-1]))):
            domain = domains.named(sections[0])  # With no code to go by, sections are domains.
        if domain:
            domain.add(label_words(label.text), LABEL)


def _ranked(domains: Domains) -> dict[str, list[str]]:
    """A word that names another domain, or that most domains have, would only blur routing."""
    owners = defaultdict(set)
    for key, domain in domains.by_stems.items():
        for word in domain.scores:
            owners[stem(word)].add(key)
    most = max(2, len(domains.by_stems) // 2)
    largest = sorted(domains.by_stems.items(), key=lambda pair: -pair[1].scores.total())
    ranked = {}
    for key, domain in largest[:MAX_DOMAINS]:
        words = [
            word
            for word in sorted(domain.scores, key=lambda word: (-domain.scores[word], word))
            if stem(word) in key
            or ((stem(word),) not in domains.by_stems and len(owners[stem(word)]) <= most)
        ]
        ranked["_".join(domain.name)] = list(dict.fromkeys(domain.name + words))[:MAX_WORDS]
    return dict(sorted(ranked.items()))


def _is_entity(file: PurePath, model: Model) -> bool:
    places = {*map(str.lower, file.parent.parts), *file.stem.lower().split(".")}
    return model.stored or bool(model.fields and places & MODEL_FOLDERS)


def _subject(file: PurePath) -> list[str]:
    """What a file is about: `routes/orders.ts` and `orders/urls.py` are both about orders."""
    return subject_words(file.stem) or subject_words(file.parent.name)


def _stems(words: list[str]) -> tuple[str, ...]:
    return tuple(map(stem, words))
