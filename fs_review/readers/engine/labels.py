"""What statements and their lines are usually called.

Patterns are matched against `plain` text: lower case, with no punctuation, brackets or account
numbers.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

_Statement = Literal["balance", "income", "comprehensive", "equity", "cash_flow"]
_AssetNote = Literal["cash_bridge", "receivables", "allowance", "inventory", "fixed_assets"]
Kind = Literal[_Statement, _AssetNote, "debt", "maturities", "tax", "tax_rate", "note"]
STATEMENTS = {
    "balance": "balance sheet",
    "income": "income statement",
    "comprehensive": "statement of comprehensive income",
    "equity": "statement of equity",
    "cash_flow": "statement of cash flows",
}
PRIMARY = ("balance", "income", "equity", "cash_flow")


@lru_cache(maxsize=2**14)
def plain(label: str) -> str:
    if " " not in label.strip():
        # Data feeds write "totalAssets" and "NetPPE".
        label = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", label)
    text = unicodedata.normalize("NFKC", label).casefold()
    text = re.sub(r"</?[a-z]+>|&nbsp;|\x1b\[\d+m", " ", text).replace("&", " and ")
    text = re.sub(r"\([^()]*\)|\[[^][]*]", " ", text).strip() or text
    text = " ".join(re.sub(r"[\W_]+", " ", re.sub("['’`]", "", text)).split())
    text = re.sub(r"^(total (?:for )?)?(?:\d+ )+(?=[a-z]{2})", r"\1", text)
    return re.sub(r"\bnon (current|controlling|cash|operating)", r"non\1", text)


_HOLDERS = r"(?:stock ?holders?|share ?holders?|share ?owners?|owners?|members?|partners?)"
_RETAINED = (
    r"(?:retained (?:earnings?|profits?|income|deficit)|accumulated (?:deficit|losses|profits?)"
    r"|profit and loss (?:account|reserve))"
)
_EQUITY = (
    rf"(?:(?:{_HOLDERS} )?(?:equit(?:y|ies)|defici(?:t|ency))"
    rf"|{_HOLDERS} (?:funds|capital|investment)|capital and reserves"
    r"|net position|fund balances?|net worth)"
)
_FIXED = (
    r"(?:property(?: plant)? and equipment|property plant equipment|pp ?(?:and )?e"
    r"|(?:tangible )?fixed assets|tangible assets|plant and equipment)"
)
_DEBT = r"(?:(?:long term |bank )?(?:debt|borrowings?|loans?)|notes payable)"
_SHARES = r"(?:common |ordinary |own |treasury |capital |new )?(?:stock|shares?|share capital)"
_PROFIT = r"(?:income|profit|earnings|loss|result|surplus|deficit)"
_CASH = r"(?:cash|bank)"
_NCI = r"(?:noncontrolling|minority) interests?"

_TITLES: tuple[tuple[Kind, str], ...] = (
    ("balance", r"balance ?sheets?|statements? of (\w+ )?(position|condition|net assets|assets)"),
    ("income", r"statements? of revenues?"),
    (
        "equity",
        rf"statements? of (?!.*(income|operations|loss)\b)(.* )?({_EQUITY}|{_RETAINED})"
        rf"|changes in {_EQUITY}"
        rf"|({_EQUITY}|{_RETAINED}) (statement|roll ?forward|reconciliation)|movements? in equity",
    ),
    ("cash_flow", r"cash ?flows?( statements?| summary)?"),
    (
        "income",
        r"(?<!comprehensive )income statements?|profit (and|or) loss(?! (reserve|account \w))"
        r""
        r"|statements? of (consolidated )?(income|operations?|earnings|activities|loss)"
        r"|\bp and l\b|income and expenditure|results of operations",
    ),
    ("comprehensive", r"statements? of comprehensive (income|loss)|comprehensive income statement"),
)
_NO_TITLE = re.compile(
    r"\b(see|supplement\w*|accompanying|integral|per|(to|in|on|with) the|hedg\w+|free|check)\b"
    r"|(operating|investing|financing) activities|flows? (from|used|provided)|^reconciliation"
    r"|^(operating|investing|financing) cash|fair value|^off\b|\bnet (?!position|assets)"
    r"|\b(assumptions?|drivers?|ratios?|common size|analysis|metrics|growth|before|that)\b"
)
# These are headings too, so they name a table only as a sheet's name or right above a header.
_SHORT_TITLES: tuple[tuple[Kind, str], ...] = (
    ("balance", r"bs|b s|balance|sofp|(financial )?position"),
    ("income", r"is|i s|pl|p l|pnl|income|operations|earnings"),
    ("cash_flow", r"cfs?|scf|socf"),
    ("equity", rf"re|soci?e|{_EQUITY}|{_RETAINED}"),
    ("comprehensive", r"oci|(other )?comprehensive income"),
    ("allowance", r".*(allowance|provision for (bad|doubtful)).*"),
    ("maturities", rf"maturit\w+ of {_DEBT}|{_DEBT} maturit\w+( \w+)?"),
    ("tax_rate", r".*tax.* reconciliation|reconciliation of .*tax.*"),
    ("tax", r"(income )?tax(es|ation)?( expense)?"),
    ("receivables", r"(trade |accounts )?(and other )?(receivables?|debtors)( net)?"),
    ("inventory", r"inventor(y|ies)|stocks"),
    ("fixed_assets", rf"{_FIXED}( net)?"),
    ("debt", _DEBT),
    ("cash_bridge", r"cash.* restricted cash"),
)
_NOTE = re.compile(r"note \d+[a-z]?\b ?(.*)")


def title_kind(text: str) -> Kind | None:
    """The kind of table that a row must be the title of, wherever it stands."""
    key = plain(text)
    if note := _NOTE.fullmatch(key):
        kind = short_title_kind(note[1])
        return "note" if kind is None or kind in PRIMARY else kind
    if len(key) > 150 or _NO_TITLE.search(key):
        return None
    return next((kind for kind, pattern in _TITLES if re.search(rf"\b(?:{pattern})\b", key)), None)


def short_title_kind(text: str) -> Kind | None:
    key = re.sub(r" ?(fy ?)?\d{2,4}$| (note|schedule|roll ?forward)$", "", plain(text))
    return next((kind for kind, pattern in _SHORT_TITLES if re.fullmatch(pattern, key)), None)


def _section(name: str, other: str) -> str:
    return (
        rf"(total |net )*(cash ?\w*|(in|out)flows?) (?!.*before).*\b"
        rf"({name}|(?<!continuing )(?<!continued ){other})( activit\w+)?"
        r"( (from |of )?continuing operations)?"
        rf"|(total |net )*{name} (activit\w+|cash ?flows?)( total)?|cf{name[0]}"
    )


_LINES = {
    # Balance sheet
    "total_assets": r"total (for |of )?assets?|assets total|assets?",
    "assets_and_outflows": r"total assets and deferred outflows?.*",
    "deferred_outflows": r"(total )?deferred outflows?.*",
    "total_liabilities": (
        r"total (for |of )?liab(ilit(y|ies))?( net minority interest)?|liabilities( total)?"
    ),
    "total_liabilities_and_equity": (
        r"(total (for |of )?)?(liab(ilit(y|ies))? (?!(.* )?(to|for|less) )(.* )?"
        rf"({_EQUITY}|capital|net assets|funds|earnings|se|oe)"
        r"|(.* )?(equity|capital\w*|funds) (and )?liabilit(y|ies))( total)?|total l and s?e"
    ),
    "total_equity": (
        rf"total (for )?(.* )?{_EQUITY}( attributable .*)?|{_EQUITY}( total| attributable .*)?"
        rf"|total (attributable to .*|net assets|capital|equity (gross|incl\w*) .*)"
        r"|total (charity )?funds"
        rf"|(?!.*\b(other|on|to|in|of|average)\b).* {_HOLDERS} equity"
    ),
    "net_assets": r"net (assets|liabilities)( employed)?|total assets less (total )?liabilities",
    "assets_less_current": r"total assets less current liabilities",
    "net_current_assets": (
        r"net current (assets|liabilities)|current assets less current liabilities"
    ),
    "cash": (
        r"(total (for )?)?(cash( and (cash )?equivalents| (at|in) banks?( and (in|on) hand)?"
        r"| (in|on) hand| and bank( balances)?| balances?| equivalents)?|petty cash"
        r"|banks?( accounts?| balances?)?|checking( and)? savings|undeposited funds"
        r"|(business )?(checking|savings)( account)?)"
    ),
    "restricted_cash": r"restricted cash( and (cash )?equivalents)?( (non)?current| included .*)?",
    "other_cash": r"(?!total).*\b(cash|banks?|checking|savings|deposits?|investments?|funds)\b.*",
    "overdraft": r"(bank )?overdrafts?",
    "receivables": (
        r"(total (for )?|net )?((trade )?accounts receivables?|(trade (and other )?)?"
        r"(receivables|debtors))( net( of .*)?)?"
    ),
    "contract_assets": r"contract assets|unbilled (revenues?|receivables)|accrued income",
    "inventory": r"(total (for )?|merchandise )?(inventor(y|ies)( net| asset)?|stocks)",
    "prepaid": r"(total (for )?)?(prepaid expenses|prepayments|prepaids)",
    "fixed_assets": rf"(total (for )?|net )?{_FIXED}( net( of .*)?)?",
    "payables": (
        r"(total (for )?)?(accounts payables?|(trade (and other )?)?payables|trade creditors)"
    ),
    "accrued": r"(total (for )?)?(accrued (liabilities|expenses)|accruals)",
    "deferred_revenue": r"(deferred|unearned) (revenues?|income)|contract liabilities",
    "tax_payable": r"(income|corporation) tax(es)? payable|current tax (liabilit(y|ies)|payable)",
    "dividends_payable": r"dividends? payable",
    "capex_payable": r"(capital expenditures?|capex) payable|accrued (capital expenditures?|capex)",
    "current_debt": (
        rf"current (portion|maturities) of {_DEBT}|(short term|current) {_DEBT}"
        rf"|{_DEBT} current( portion)?"
    ),
    "long_term_debt": rf"(noncurrent )?{_DEBT}( noncurrent| (net of|less) current \w+)?",
    "mezzanine": r"(total )?((mezzanine|temporary|redeemable) .*|deferred inflows?.*|mezzanine)",
    "share_capital": (
        r"(common|ordinary|capital) (stock|shares)( .*par value.*)?"
        r"|(called up |issued )?share capital"
    ),
    "apic": (
        r"(additional )?paid in capital|apic|share premium( account)?|capital (reserves?|surplus)"
    ),
    "treasury": r"treasury (stock|shares)( at cost)?",
    "retained_earnings": _RETAINED,
    "aoci": r"accumulated other comprehensive \w+|aoci|((hedging|translation)( and)? )+reserves?",
    "nci": rf"(total |equity attributable to )?{_NCI}( in .*)?",
    "analysis": (
        r"(total|net) (debt|capitali[sz]ation)|net cash.*|(net )?working capital|invested capital"
        r"|.*book value.*|net tangible assets|.* growth"
    ),
    "current_earnings": rf"net {_PROFIT}|current (year|period) {_PROFIT}|{_PROFIT} for the \w+",
    # Income statement
    "revenue": (
        r"(total (for )?)?(net |operating )*(revenues?|sales|turnover)( net)?"
        r"|total (for )?(trading )?income"
    ),
    "gross_profit": r"(total )?gross (profit|margin|income|loss)",
    "operating_profit": (
        rf"(net |total )?((operating|ordinary) {_PROFIT}|{_PROFIT} from operations?)|ebit"
        rf"|{_PROFIT} before interest and tax\w*"
    ),
    "pretax": (
        rf"(net |total )?{_PROFIT}( on ordinary activities| from continuing operations)? before"
        rf" (provision for )?(income )?tax\w*( expense)?|pre ?tax {_PROFIT}|ebt|pbt"
    ),
    "running_profit": (
        r"ebitda|ebita|contribution( margin)?"
        r"|(net |operating )?(income|profit|earnings|loss) (before .*|from continuing operations)"
    ),
    "tax": (
        r"(total )?((provision for |benefit from )?(income |corporation )?tax(es|ation)?"
        r"( expenses?| charge| provision| benefit| credit| on (profit|loss).*)?)"
    ),
    "net_income": (
        rf"total profit|(consolidated )?net {_PROFIT}( or loss| loss)?"
        r"( after tax\w*| for the \w+| including .*| before .*noncontrolling.*)?"
        rf"|{_PROFIT}( or loss)? (for the (financial )?(year|period)|after tax\w*)|npat|profit"
        r"|(total )?(net )?(change|increase|decrease) in (net assets|net position|fund balances?)"
    ),
    "parent_income": (
        rf"(net )?{_PROFIT}( for the \w+)? attributable to (?!.*{_NCI}).*"
        rf"|({_HOLDERS}|equity holders) of the (parent|company)( company)?"
    ),
    "nci_income": rf"(?!.*\b(before|including|comprehensive)\b)(.* )?{_NCI}( .*)?",
    "common_income": rf"(net )?{_PROFIT} (available|applicable) (to|for) common.*",
    "depreciation": r"depreciation( expenses?| charge)?( for the \w+| of .*)?",
    "depreciation_and_amortisation": (r"(depreciation and amorti[sz]ation( expense)?|d and a)"),
    "oci": r"(total )?other comprehensive (income|loss)( for the \w+)?( net of tax\w*)?",
    "comprehensive_income": (
        r"(total )?comprehensive (income|loss)( for the \w+| net of tax\w*| including .*)?"
    ),
    # Cash flows and roll-forwards
    "operating": _section("operating", "operations"),
    "investing": _section("investing", "investments"),
    "financing": _section("financing", "finance"),
    "net_change": (
        rf"(total |net )*(cash )?(change|increase|decrease|movement)( (or )?(de|in)crease)?"
        rf"( in {_CASH}.*| for (the )?\w+)|net (change|cash ?flows?|cash movement)( for .*)?"
        r"|net (increase|decrease)( decrease)?"
    ),
    "opening": (
        r"(opening|beginning|starting)\b.*|.*\b(beginning|start)( of .*| balances?)?"
        r"|.*\b(brought forward|b f|b fwd|opening( balance)?|bop)"
        rf"|(prior|previous|last) (years?|period) ({_RETAINED}|cash|balance)"
    ),
    "closing": (
        r"(closing|ending)\b.*|.*\b(end of .*|(year|period) end|end|ending( balances?)?)"
        r"|.*\b(carried forward|c f|c fwd|closing( balance)?|eop)"
    ),
    "share_based_pay": r"(stock|share|equity) based (compensation|payments?)( expense)?|sbc",
    "deferred_tax": r"deferred( income)?( tax(es|ation)?)?( expense| charge| benefit)?",
    "capex": (
        rf"((purchases?|acquisitions?) of|payments? for|additions to) {_FIXED}"
        r"|capital expenditures?|capex"
    ),
    "debt_raised": (
        rf"proceeds (from|of) (issuance of |new )?{_DEBT}|(new )?{_DEBT} (raised|drawn|issued)"
        r"|(raised|drawn( down)?)( (in|during) the \w+)?|drawdowns?|new (borrowings|loans)"
    ),
    "debt_repaid": (
        rf"((re)?payments? (of|on) {_DEBT}|{_DEBT} (repaid|repayments?)"
        r"|repaid( (in|during) the \w+)?|repayments?)"
    ),
    "share_issue": rf"(proceeds from )?(the )?(issue|issuance) of {_SHARES}|{_SHARES} issued",
    "buyback": rf"(re)?purchases? of {_SHARES}|{_SHARES} (buy ?backs?|repurchase[ds]?)",
    "dividends": (rf"(cash |payments? of )?dividends?( declared| paid| and| to {_HOLDERS})*"),
    "nci_distribution": rf"(distributions?|dividends?)( paid)? to {_NCI}",
    "additions": r"additions( at cost)?|purchases",
    "charge": r"(charge|provided).*",
    "net_book_value": r"(net book (value|amount)|(net )?carrying (amount|value)|nbv)\b.*",
    "allowance": r"(\w+ )?(allowance|provision for)\b.*",
    "first_year": (
        r"(due |payable |repayable )?(within|in less than|less than|not later than|under)"
        r" (one|1|12) (year|months)"
    ),
    "effective_rate": r"effective (income )?(tax )?rate",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _LINES.items()}
_TOTAL = re.compile(r"(?:sub ?|grand )?totals?(?: for)?\b ?(.*)|(.+) (?:sub ?)?total")
_OPERATOR = re.compile(r"^(add back|add|plus|less|deduct|minus) ")
_LONGEST_LABEL = 250
COMPONENTS = ("share_capital", "apic", "treasury", "retained_earnings", "aoci", "nci")


@lru_cache(maxsize=2**14)
def meanings(key: str) -> frozenset[str]:
    key = _OPERATOR.sub("", key) if len(key) <= _LONGEST_LABEL else ""
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(key))


def means(key: str, *names: str) -> bool:
    return not meanings(key).isdisjoint(names)


def is_known(label: str) -> bool:
    return bool(meanings(plain(label))) or totalled(plain(label)) is not None


def totalled(key: str) -> str | None:
    """What a line says that it is the total of; None if it does not call itself a total."""
    found = _TOTAL.fullmatch(key)
    return None if found is None else found[1] or found[2] or ""


def component_in(key: str) -> str | None:
    """The component of equity that a longer label names."""
    found = [name for name in COMPONENTS if re.search(rf"\b(?:{_LINES[name]})\b", key)]
    return found[0] if len(found) == 1 else None


def counts_shares(key: str) -> bool:
    """In IFRS wording, "Treasury shares" and "Ordinary shares" head columns of money."""
    if re.fullmatch(r"(treasury|own|ordinary|common|preferred|preference) shares", key):
        return False
    return bool(re.search(r"\b(shares|units|outstanding)$|^shares\b|number of", key))
