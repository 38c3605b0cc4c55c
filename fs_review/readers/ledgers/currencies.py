"""Currencies, as ISO 4217 defines them and as people write them."""

import re
import unicodedata
from decimal import Decimal

_DECIMALS = {
    code: decimals
    for decimals, codes in {
        0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
        3: "BHD IQD JOD KWD LYD OMR TND",
        4: "CLF UYW",
    }.items()
    for code in codes.split()
}
# The currencies that each sign may stand for.
_SIGNS = {
    "$": r"..D|ARS|BRL|CLP|COP|CUP|DOP|MXN|UYU",
    "¥": "JPY|CNY",
    "£": "GBP|EGP|GIP",
    "KR": "SEK|NOK|DKK|ISK",
    "FR": "CHF|X.F",
    "R": "ZAR",
}
_SURE_SIGNS = {
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₪": "ILS",
    "₺": "TRY",
    "₽": "RUB",
    "₫": "VND",
    "₱": "PHP",
    "₦": "NGN",
    "฿": "THB",
    "ZŁ": "PLN",
    "KČ": "CZK",
    "円": "JPY",
    "元": "CNY",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "R$": "BRL",
    "MX$": "MXN",
    "JP¥": "JPY",
}


def decimals_of(code: str) -> int:
    return _DECIMALS.get(code, 2)


def currency_code(text: str) -> str | None:
    """None for text that names no currency, or several, as "$" does."""
    text = _tidy(text)
    return text if re.fullmatch("[A-Z]{3}", text) else _SURE_SIGNS.get(text)


def may_stand_for(unit: str, code: str) -> bool:
    unit = _tidy(unit)
    return currency_code(unit) == code or bool(re.fullmatch(_SIGNS.get(unit, ""), code))


def format_amount(minor: int, code: str) -> str:
    decimals = decimals_of(code)
    return f"{Decimal(minor).scaleb(-decimals):,.{decimals}f}"


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip(" .").upper()
