"""What to answer with no model. Tools and sections are weighed together, and doubt is a choice."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from tether.blocks import Choice
from tether.direct import accounting, choices, subjects
from tether.direct.arguments import Reading, read_arguments
from tether.direct.options import Call, Option, Options, Text
from tether.direct.subjects import ACCOUNTED, Subject
from tether.knowledge.sections import Section
from tether.packs.pack import Pack
from tether.routing.router import Router
from tether.tools.tool import Tool

SURE = 0.5  # The least fit of what is answered unasked.
LEAD = 1.2  # Over the next best.
LIKELY = 0.04  # The least fit of a choice.
MOST_CHOICES = 3
MOST_TERMS = 40
LONGEST_QUOTATION = 1_500


@dataclass(frozen=True)
class Use:
    tool: Tool
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Ask:
    tool: Tool
    missing: list[str]


@dataclass(frozen=True)
class Quote:
    sections: list[Section]


@dataclass(frozen=True)
class Offer:
    options: list[Choice]  # Empty if nothing bears on the message.
    found_nothing: bool = False


@dataclass(frozen=True)
class SignIn:
    pass


@dataclass(frozen=True)
class Menu:
    """The message asks what Tether can do."""


Plan = Use | Ask | Quote | Offer | SignIn | Menu


@dataclass(frozen=True)
class Request:
    asked: Sequence[str]  # What the owner has said on this subject, newest first.
    language: str
    reply_language: str
    pick: str | None = None  # The router's.
    follow_up: bool = False
    led_by: str = ""  # If the message is a choice, the question that it was offered for.


@dataclass(frozen=True)
class Planner:
    request: Request
    tools: Sequence[Tool]  # With those that signing in would open.
    eligible: AbstractSet[str]
    sections: Sequence[Section]
    router: Router
    pack: Pack

    def plan(self) -> Plan:
        options = self._options
        if options.message.has("help") and not (options.message.uncued() or self._chosen()):
            return Menu()
        if plan := self._chosen() or self._sure_call(options) or _sure_quote(options):
            return plan
        # Only the host knows whether a word is one of its goods, so a search is tried.
        for call in _calls(options):
            is_plausible = (
                call.fit >= LIKELY or call.reading.arguments
            ) and not options.has_identifier
            if call.is_search and is_plausible and isinstance(use := self._run(call), Use):
                return use
        return _row_of_figures(options) or self._offer(options)

    @property
    def is_thanks(self) -> bool:
        """Whatever else it says, if none of that is known."""
        return self._options.message.has("thanks") and "?" not in self.request.asked[0]

    def menu(self) -> list[Choice]:
        tools = [tool for tool in self.tools if tool.name in self.eligible]
        return choices.menu(tools, self.sections, self.request.reply_language)

    def after(self, use: Use, found: str | None) -> Plan:
        """`found` is what the call has to show. The same plan again means that it is the answer."""
        options = self._options
        [call] = [each for each in _calls(options) if each.tool is use.tool]
        others = [each for each in options.every if not _is_of(each, use.tool)]
        if found is None:
            rest = replace(options, every=others)
            return (not call.is_identified and _sure_quote(rest)) or self._instead(call, rest)
        if self._chosen() or not call.is_search:
            return use
        # A host that was given one word has matched it, whatever language it answers in.
        found = " ".join([found, *(call.given if len(call.given) == 1 else ())])
        call = replace(call, subject=Subject.of_tool(call.tool, self.pack.lexicon, found))
        options = replace(options, every=[call, *others])
        if not (left := options.left_by(call)):
            is_sure = _is_of(options.ranked[0], use.tool) and not options.is_personal
            return use if is_sure else self._offer(options)
        # "The mug came broken" names goods, and is about the rest.
        return _sure_quote(Options(options.message, left, others)) or self._offer(options)

    @cached_property
    def _options(self) -> Options:
        request = self.request
        message = self.router.read(request.asked[0], request.language)
        calls = [
            self._call(tool, request.asked[: None if tool.name == request.pick else 1])
            for tool in self.tools
        ]
        sections = choices.in_language(self.sections, request.language)
        texts = [Text(section, Subject.of_section(section)) for section in sections]
        return Options(message, subjects.terms_of(message)[:MOST_TERMS], [*calls, *texts])

    def _call(self, tool: Tool, asked: Sequence[str]) -> Call:
        known = partial(self.router.knows, tool.name, language=self.request.language)
        reading = read_arguments(tool.open_parameters, asked, known=known)
        subject = Subject.of_tool(tool, self.pack.lexicon)
        return Call(tool, reading, subject, tool.name == self.request.pick)

    def _chosen(self) -> Plan | None:
        """A message that is a choice, word for word, leaves no doubt."""
        prompt = self.request.asked[0]
        if named := choices.named_tool(prompt, self.tools):
            tool, values = named
            return self._run(self._call(tool, [values]))
        if headed := [each for each in self.sections if choices.is_same(prompt, each.heading)]:
            led_by = subjects.terms_of(self.router.read(self.request.led_by, self.request.language))
            fits = subjects.fits(led_by, list(map(Subject.of_section, headed)))
            return Quote([headed[fits.index(max(fits))]])
        return None

    def _sure_call(self, options: Options) -> Plan | None:
        calls = sorted(_calls(options), key=lambda call: not call.is_picked)
        return next((self._run(call) for call in calls[:2] if self._is_meant(call, options)), None)

    def _is_meant(self, call: Call, options: Options) -> bool:
        if call.tool.kind == "write":
            return call.is_picked and accounting.is_whole(options.message, call)
        if call.is_search or options.left_by(call, call.given):
            return False
        if call.is_picked and self.request.follow_up:
            return True
        # The router has told its pick from the other tools, but knows nothing of documents.
        rivals = [
            each
            for each in options.ranked
            if isinstance(each, Text) or not (call.is_picked or each is call)
        ]
        is_named = call.is_picked or call.is_identified or options.is_personal
        return call.fit >= (LIKELY if is_named else SURE) and _leads(call, rivals)

    def _run(self, call: Call) -> Plan:
        tool, reading = call.tool, call.reading
        if tool.name not in self.eligible:
            return SignIn()
        return Ask(tool, reading.missing) if reading.missing else Use(tool, reading.arguments)

    def _instead(self, failed: Call, rest: Options) -> Offer:
        """What else there is, once a call has found nothing. A search may still list everything."""
        was_meant = failed.is_picked or not failed.is_search or bool(self._chosen())
        bare = replace(failed, reading=Reading({}, []))
        lists = failed.is_search and not failed.tool.open_parameters.get("required")
        # What could not be found cannot be changed either.
        others = [
            each for each in rest.every if not (isinstance(each, Call) and each.is_identified)
        ]
        every = [*others, bare] if lists and failed.reading.arguments else others
        return replace(self._offer(replace(rest, every=every)), found_nothing=was_meant)

    def _offer(self, options: Options) -> Offer:
        language = self.request.reply_language
        likely = [_choice(each, language) for each in options.ranked if each.fit >= LIKELY]
        # Its words may point to the right document, and miss the right part of it.
        texts = [each for each in options.ranked if isinstance(each, Text)]
        if texts and texts[0].fit >= LIKELY:
            best = texts[0].section.document_id
            likely += [
                _choice(each, language) for each in texts if each.section.document_id == best
            ]
        return Offer([*{choice.message: choice for choice in likely}.values()][:MOST_CHOICES])


def _sure_quote(options: Options) -> Quote | None:
    picked = [call.tool for call in _calls(options) if call.is_picked and not call.is_search]
    is_for_a_tool = any(tool.kind == "write" or options.is_personal for tool in picked)
    if options.has_identifier or is_for_a_tool or not options.ranked:
        return None
    best, *others = options.ranked
    if not isinstance(best, Text):
        return None
    if best.fit >= SURE and _leads(best, others):
        return Quote([best.section])
    return _whole_document(best.section, options)


def _row_of_figures(options: Options) -> Quote | None:
    """A row answers "how much?" about the thing that it names, though it calls nothing a price."""
    things = [term for term in options.terms if not term.senses & subjects.PRICE]
    if not 0 < len(things) < len(options.terms):
        return None
    quote = _sure_quote(replace(options, terms=things))
    return quote if quote and all(subjects.has_figures(each) for each in quote.sections) else None


def _whole_document(best: Section, options: Options) -> Quote | None:
    """ "Do you ship to Germany?" names a document, and no one part of it."""
    title = subjects.words_of(best.title)
    about = [term for term in options.terms if title.account_for(term) >= ACCOUNTED]
    unknown = options.strange_to(*(each.subject for each in options.every))[:1]
    left = [term for term in options.terms if term.is_specific and term not in (*about, *unknown)]
    sections = [
        each.section
        for each in options.every
        if isinstance(each, Text) and each.section.document_id == best.document_id
    ]
    is_short = sum(len(section.text) for section in sections) <= LONGEST_QUOTATION
    return Quote(sections) if about and is_short and not (left or options.is_personal) else None


def _calls(options: Options) -> list[Call]:
    return [each for each in options.ranked if isinstance(each, Call)]


def _is_of(option: Option, tool: Tool) -> bool:
    return isinstance(option, Call) and option.tool is tool


def _leads(option: Option, rivals: Sequence[Option]) -> bool:
    return all(option.fit >= LEAD * rival.fit for rival in rivals)


def _choice(option: Option, language: str) -> Choice:
    if isinstance(option, Text):
        return choices.of_section(option.section)
    return choices.of_tool(option.tool, option.reading.arguments, language)
