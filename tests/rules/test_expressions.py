from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tether.expressions import syntax
from tether.expressions.scope import Scope, Unevaluable
from tether.tenancy.owners import Owner

CUSTOMER = Owner("customer", "7")
FACTS = {
    "whole": 100,
    "decimal": 100.0,
    "text": "100.00",
    "priced": "45.50 GEL",
    "small": "9.50",
    "tenth": 0.1,
    "on": "2020-05-01",
    "none": None,
    "yes": True,
    "items": [{"price": "0.10"}, {"price": 0.2, "owner": 7}],
}


def holds(expression, owner=CUSTOMER, **variables):
    syntax.check(expression, ["owner", "now", "facts", *variables])
    return Scope(owner, facts=FACTS, **variables).holds(expression)


@pytest.mark.parametrize(
    "expression",
    [
        "facts.whole == facts.decimal && facts.whole == facts.text && facts.text == '100'",
        "facts.text > 99.99 && facts.text <= 100 && !(facts.text > 100)",
        "facts.small < facts.text && facts.priced > 45 && facts.priced == 45.5",
        "facts.tenth + 0.2 == 0.3 && facts.small + facts.text == 109.5",
        "sum(facts.items.map(item, item.price)) == 0.3",
        "facts.whole / 8 == 12.5 && facts.whole * 1.1 == 110 && -facts.small < 0",
        "facts.priced != '45.50 USD' && '007' != 7 && facts.yes != 1 && facts.none == null",
        "facts.on < now - duration('720h') && facts.on == '2020-05-01' && facts.on > '2020-04-30'",
        "timestamp(facts.on).getFullYear() == 2020 && now.getHours('Asia/Tbilisi') < 24",
        "facts.items.exists(item, item.owner == owner.id) && size(facts.items) == 2",
        "!facts.items.all(item, item.price > 0.1 && item.owner == 7)",
        "facts.items.filter(item, has(item.owner))[0].price == 0.2",
        "facts.missing || facts.yes",
        "owner.id in [6, 7] && 'yes' in facts && !has(facts.missing)",
        "('a-' + owner.id).startsWith('a-') && 'A@b'.lowerAscii().matches('^a@') && facts.yes",
        "(facts.yes ? money(facts.whole) : '') + '!' == '100.00!' && int(facts.small) == 9",
    ],
)
def test_values_compare_as_people_expect(expression):
    assert holds(expression)


@pytest.mark.parametrize("amount", ["1e9", "1,000", " 5", "", "NaN", "٥", None, True, [5], 1e300])
@pytest.mark.parametrize("limit", ["100", "facts.text"])
def test_what_is_no_amount_is_neither_over_nor_under(amount, limit):
    with pytest.raises(Unevaluable):
        holds(f"amount > {limit}", amount=amount)


@pytest.mark.parametrize("owner_id", ["007", "7.0", "+7", "7 GEL", " 7", "70"])
@pytest.mark.parametrize("stored", [7, "7"])
def test_an_id_matches_only_its_own_spelling(owner_id, stored):
    assert holds("stored == owner.id", stored=stored)
    assert not holds("stored == owner.id", Owner("customer", owner_id), stored=stored)


@given(st.lists(st.decimals(0, 10**6, places=2), max_size=8), st.sampled_from([str, float]))
def test_sums_are_exact(amounts, spell):
    scope = Scope(CUSTOMER, amounts=list(map(spell, amounts)))

    assert scope.amount("sum(amounts)") == sum(amounts, Decimal(0))


@pytest.mark.parametrize(
    "expression",
    [
        "many.all(a, many.all(b, many.all(c, true)))",
        "size(['x']" + ".map(x, x + x)" * 40 + "[0]) > 0",
        "[1]" + ".map(x, [x, x])" * 55 + " == []",
        "many.map(x, many) == []",
        "many.exists(x, many.nothing)",
        " || ".join(["many.no"] * 55),
        "duration('" + "a" * 200 + "!') > duration('1s')",
        "9999999999" + " * 9999999999" * 5 + " > 0",
    ],
)
def test_work_is_bounded(expression):
    with pytest.raises(Unevaluable):
        holds(expression, many=list(range(1_000)))


@pytest.mark.parametrize(
    ("expression", "position", "words"),
    [
        ("facts.id = owner.id", 9, "cannot be read"),
        ("facts.id ==\n ownr.id", 13, "`ownr` is not known"),
        ("facts.items.all(each, it > 1)", 22, "`it` is not known"),
        ("facts.items.all(1 > 0)", 12, "should read"),
        ("round(facts.id) > 1", 0, "no function `round`"),
        ("facts.items.reduce(a, b, 0, a + b)", 12, "no function `reduce`"),
        ("", 0, "empty"),
        ("(" * 400 + "1" + ")" * 400, 0, "nested"),
        ("1" * 1_001, 1_000, "limit"),
    ],
)
def test_a_fault_has_its_place(expression, position, words):
    with pytest.raises(syntax.Fault, match=words) as raised:
        syntax.check(expression, ["facts", "owner"])

    assert raised.value.position == position


PIECES = st.sampled_from(
    [
        *"()[]{}.,:?!-+*/<'\"",
        "==",
        "||",
        " in ",
        "facts",
        "items",
        "all",
        "has",
        "x",
        "1",
        "0x",
        "u",
    ]
)


@given(st.lists(PIECES, max_size=12).map("".join))
def test_any_text_is_refused_or_evaluated(text):
    try:
        assert holds(text) in (True, False)
    except (syntax.Fault, Unevaluable) as error:
        assert str(error)
