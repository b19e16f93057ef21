"""The shop's one page. The widget's script tag is at the end of page.html."""

import re
from html import escape
from pathlib import Path
from string import Template

from demo.account import SHOP_NAME
from demo.store import PRODUCTS, Order, Product
from demo.words import LANGUAGES, Language, translate

PAGE = (Path(__file__).parent / "page.html").read_text("utf-8")

FOR_CUSTOMERS = ["Where is order 1042?", "Cancel order 1043", "I want a refund for order 1038"]
FOR_ANYONE = ["When do couriers deliver?", "Do you sell mugs?", "I want to talk to a person"]


def page(language: Language, orders: list[Order] | None, tether_url: str, key: str) -> str:
    """Without orders, the page is a visitor's."""
    is_visitor = orders is None
    questions = FOR_ANYONE if is_visitor else FOR_CUSTOMERS + FOR_ANYONE
    suggestions = [_say(question, language) for question in questions]
    translated = re.sub(r"{{(.+?)}}", lambda marked: _say(marked[1], language), PAGE)
    return Template(translated).substitute(
        shop=SHOP_NAME,
        language=language,
        languages="".join(_language_link(each, language) for each in LANGUAGES),
        sign_path="/sign-in" if is_visitor else "/sign-out",
        sign_label=_say("Sign in" if is_visitor else "Sign out", language),
        questions="".join(f"<button data-ask>{text}</button>" for text in suggestions),
        suggestions="|".join(suggestions),
        orders=_orders(orders, language),
        products="".join(_product(product, language) for product in PRODUCTS),
        tether=escape(tether_url.rstrip("/")),
        key=escape(key),
    )


def _say(text: str, language: Language) -> str:
    return escape(translate(text, language))


def _language_link(language: Language, current: Language) -> str:
    mark = ' aria-current="true"' if language == current else ""
    return f'<a href="/?language={language}" lang="{language}"{mark}>{LANGUAGES[language]}</a>'


def _orders(orders: list[Order] | None, language: Language) -> str:
    if orders is None:
        return f"<li>{_say('Sign in to see your orders and ask about them.', language)}</li>"
    return "".join(
        f"""<li>
          <b>{order.id}</b>
          <span class="items">{" · ".join(_say(p.name, language) for p in order.products)}</span>
          <span class="status {order.status}">{_say(order.status.capitalize(), language)}</span>
          <span class="price">{order.total} ₾</span>
        </li>"""
        for order in orders
    )


def _product(product: Product, language: Language) -> str:
    drawing = product.keywords.split()[0]
    price = f"{product.price} ₾" if product.stock else _say("Sold out", language)
    return f"""<li>
      <svg viewBox="0 0 64 64" aria-hidden="true"><use href="/static/goods.svg#{drawing}"/></svg>
      <h3>{_say(product.name, language)}</h3>
      <p>{price}</p>
    </li>"""
