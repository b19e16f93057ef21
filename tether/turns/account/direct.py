"""The wording of a turn that no model answered."""

from dataclasses import replace

from models.contracts.turn import DIRECT_ROUND, Outcome
from tether.blocks import Block, Choice, TextBlock, render
from tether.direct import answers, choices, fields
from tether.direct.planning import Ask, Menu, Offer, Plan, Planner, Quote, SignIn, Use
from tether.language.notice import Notice
from tether.turns import notices
from tether.turns.account.wording import Wording, staged_by
from tether.turns.loop import results
from tether.turns.loop.results import Result
from tether.turns.scratch import OpenTurn


def write(turn: OpenTurn, planner: Planner) -> Wording:
    plan = planner.plan()
    return _after(turn, planner, plan) if isinstance(plan, Use) else _worded(turn, planner, plan)


def _after(turn: OpenTurn, planner: Planner, use: Use) -> Wording:
    language, called = planner.request.reply_language, results.of_round(turn, DIRECT_ROUND)
    result = called[0].result if called else results.NOT_RUN
    if result.status in ("staged", "denied"):
        denial = [TextBlock(text=result.reason)] if result.reason else []
        others = denial and choices.block([], turn.owner.kind, language)
        return Wording("direct", [*denial, *others], staged_by(turn, called), pick=use.tool.name)
    shown = answers.shown(use.tool, result.text, language) if result.status == "ok" else []
    plan = planner.after(use, render(shown) or None)
    if plan is use:
        found = TextBlock(text=answers.FOUND.say(language))
        return Wording("direct", [found, *shown], pick=use.tool.name)
    if isinstance(plan, Offer) and not (shown or _says_there_is_none(use, result)):
        return _offered(turn, planner, notices.NO_ANSWER, plan.options)
    # A corrected number is then for the same tool.
    is_missed = isinstance(plan, Offer) and plan.found_nothing
    return replace(_worded(turn, planner, plan), pick=use.tool.name if is_missed else None)


def _says_there_is_none(use: Use, result: Result) -> bool:
    """A failure proves nothing, and nor does a result that cannot be shown."""
    if result.status == "ok":
        return not fields.lacks(result.text, use.tool.direct or [])
    return result.http_status == 404


def _worded(turn: OpenTurn, planner: Planner, plan: Plan) -> Wording:
    language = planner.request.reply_language
    match plan:
        case Quote(sections):
            source = sections[0].model_copy(update={"text": "\n\n".join(s.text for s in sections)})
            return Wording("direct", answers.quoted(plan, language), passages=[source])
        case Ask(tool):
            return Wording("direct", answers.asked(plan, language), pick=tool.name)
        case SignIn():
            return _offered(turn, planner, notices.SIGN_IN, [])
        case Menu():
            return _offered(turn, planner, answers.ABLE, planner.menu())
        case Offer(options, found_nothing=True):
            return _offered(turn, planner, answers.NOT_FOUND, options)
        case Offer([_, *_] as options):
            return _offered(turn, planner, answers.UNSURE, options)
    if planner.is_thanks:
        return Wording("greeting", [TextBlock(text=notices.FAREWELL.say(language))])
    return _offered(turn, planner, notices.NO_ANSWER, planner.menu()[-3:])


def _offered(turn: OpenTurn, planner: Planner, notice: Notice, options: list[Choice]) -> Wording:
    language = planner.request.reply_language
    said: list[Block] = [TextBlock(text=notice.say(language))]
    outcome: Outcome = "no_answer" if notice in (notices.NO_ANSWER, notices.SIGN_IN) else "direct"
    said += choices.block(options, turn.owner.kind, language)
    return Wording(outcome, said, found_nothing=notice is not answers.ABLE)
