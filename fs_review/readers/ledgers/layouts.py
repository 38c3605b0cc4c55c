"""The layouts of processors' exports, and of plain files.

Headers are matched whole, in lower case, with only their letters and digits. Where a role lists
several patterns, the first that finds a column wins.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from fs_review.readers.ledgers import words
from fs_review.readers.tables.numbers import Mark

Units = Literal["major", "minor", "hundredths"]


@dataclass(frozen=True, slots=True)
class Money:
    """Where a row's amount stands: in one signed column, or as credit − debit."""

    currency: tuple[str, ...]
    amount: tuple[str, ...] = ()
    debit: tuple[str, ...] = ()
    credit: tuple[str, ...] = ()
    # Taken for the amount only where there is none of the above.
    total: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    # A file has this layout if each of these finds a column.
    signature: tuple[str, ...]
    id: tuple[str, ...]
    # A row takes the first of these that it fills.
    money: tuple[Money, ...]
    # The usual column of the merchant's reference, and others in which merchants put it.
    reference: tuple[str, ...] = ()
    other_references: tuple[str, ...] = ()
    type: tuple[str, ...] = ()
    events: words.Meanings = words.EVENTS
    status: tuple[str, ...] = ()
    statuses: words.Meanings = words.STATUSES
    # A column of DR and CR that gives the amounts their signs.
    sign: tuple[str, ...] = ()
    # The part of a payment that was given back, where that has no row of its own.
    refunded: tuple[str, ...] = ()
    # Tells apart the captures of one payment.
    capture: tuple[str, ...] = ()
    # Where set, only rows that start with this record type are data.
    record_type: str = ""
    units: Units | None = None
    mark: Mark | None = None
    # Where the processor's minor units are not those of ISO 4217.
    decimals: Mapping[str, int] = field(default_factory=dict)


# Where a file has it, the amount beside it is only what was authorised.
_CAPTURED = "amountcaptured|capturedamount"
_STRIPE_BALANCE = Layout(
    "Stripe balance report",
    signature=("balancetransactionid|reportingcategory", "gross"),
    id=("balancetransactionid", "id"),
    money=(Money(("currency",), ("gross", "amount")),),
    other_references=(
        ".*metadata.*",
        "source(id)?|chargeid|paymentintentid|invoice(id|number)",
        "(balancetransaction)?id",
        "description",
    ),
    type=("reportingcategory", "type"),
    events=words.STRIPE_EVENTS,
    mark=".",
    decimals={"ISK": 2, "UGX": 2, "MGA": 0},
)
_STRIPE_HISTORY = replace(
    _STRIPE_BALANCE,
    name="Stripe balance history",
    signature=("id", "type", "source", "amount", "fee", "net", "availableon(utc)?"),
    mark=None,
)
_STRIPE_PAYMENTS = replace(
    _STRIPE_HISTORY,
    name="Stripe payments",
    signature=("id", "amount", "amountrefunded", "captured|sellermessage"),
    money=(Money(("currency",), (_CAPTURED, "amount")),),
    type=(),
    status=("status|captured",),
    refunded=("amountrefunded",),
)
_SHOPIFY_ORDERS = Layout(
    "Shopify orders",
    signature=("name", "financialstatus", "total", "lineitem.+"),
    id=("id",),
    money=(Money(("currency",), ("total",)),),
    reference=("name",),
    status=("financialstatus",),
    refunded=("refundedamount",),
)
_ADYEN = Layout(
    "Adyen settlement details",
    signature=("pspreference", "grosscreditgc", "grossdebitgc"),
    id=("pspreference",),
    money=(
        Money(("grosscurrency",), debit=("grossdebitgc",), credit=("grosscreditgc",)),
        # Fees and payouts have only a net amount.
        Money(("netcurrency",), debit=("netdebitnc",), credit=("netcreditnc",)),
    ),
    reference=("merchantreference",),
    other_references=("merchantorderreference", "pspreference"),
    type=("(journal)?type",),
    events=words.ADYEN_EVENTS,
    capture=("modificationreference",),
    mark=".",
    decimals={"CLP": 2, "ISK": 2, "CVE": 0, "IDR": 0},
)
_PAYPAL_SETTLEMENT = Layout(
    "PayPal settlement report",
    signature=("ch", "transactioneventcode", "transactiondebitorcredit", "grosstransactionamount"),
    id=("transactionid",),
    money=(Money(("grosstransactioncurrency",), ("grosstransactionamount",)),),
    reference=("invoiceid",),
    other_references=("customfield", "transactionid"),
    type=("transactioneventcode",),
    events=words.PAYPAL_CODES,
    status=("transaction(al)?status",),
    statuses=(*words.PAYPAL_STATUSES, *words.STATUSES),
    sign=("transactiondebitorcredit",),
    record_type="SB",
    units="hundredths",
)
# Headers in English, Spanish, German, French, Italian and Dutch.
_PAYPAL_ID = (
    "transactionid|iddetransaccion|transaktionscode|numerodetransaction|codicetransazione"
    "|transactiereferentie"
)
_PAYPAL_GROSS = "gross|brut+o?|avantcommission|lordo"
_CURRENCY = "currency|divisa|wahrung|devise|valuta|moneda"
_STATUS = "status|estado|etat|statut|stato"
_PAYPAL_ACTIVITY = Layout(
    "PayPal activity",
    signature=(
        _PAYPAL_ID,
        _PAYPAL_GROSS,
        "timezone|zonahoraria|zeitzone|fuseauhoraire|fusoorario|tijdzone|referencetxnid",
    ),
    id=(_PAYPAL_ID,),
    money=(Money((_CURRENCY,), (_PAYPAL_GROSS,)),),
    reference=(
        "invoice(number|id)|(id|numero)defactur[ae]|rechnungsnummer|n(umero)?fattura"
        "|factuur(nummer|referentie)",
    ),
    other_references=("customnumber", _PAYPAL_ID),
    type=("type?|tipo", "descrip[ct]ion|beschreibung|descrizione|omschrijving"),
    events=words.PAYPAL_EVENTS,
    status=(_STATUS, "balanceimpact|auswirkungaufguthaben"),
    statuses=_PAYPAL_SETTLEMENT.statuses,
)
PROCESSORS = (
    _STRIPE_BALANCE,
    _STRIPE_HISTORY,
    _STRIPE_PAYMENTS,
    _SHOPIFY_ORDERS,
    _ADYEN,
    _PAYPAL_SETTLEMENT,
    _PAYPAL_ACTIVITY,
)

MINOR_UNITS = "(in)?(minor(units?)?|cents|pence)"
# The amount that the customer paid, before it was converted.
ORIGINAL = "(orig(inal)?|foreign|presentment|customerfacing|local|instructed|source)"
_AMOUNT = f"(amount|amt)?({MINOR_UNITS})?"
PLAIN = Layout(
    "plain table",
    signature=(),
    id=("id", "settlementid", ".*(transaction|txn|tx|entry|ledger)(id|no|number)", ".+id"),
    money=(
        Money(
            ("currency(code)?", f"ccy|curr?|{_CURRENCY}", f"(?!{ORIGINAL}|.*fee).+currency"),
            (
                _CAPTURED,
                f"(transaction)?gross{_AMOUNT}",
                f"(amount|amt)({MINOR_UNITS})?",
                f"(transaction|settle(d|ment)|payment)amount({MINOR_UNITS})?",
                "betrag|montant|importe|importo|bedrag",
            ),
            (f"(debits?|dr|withdrawals?|(money|paid)out|soll){_AMOUNT}",),
            (f"(credits?|cr|deposits?|(money|paid)in|haben){_AMOUNT}",),
            ("(invoice|order|grand)?total(amount)?|invoiceamount",),
        ),
    ),
    reference=("reference", "ref|referenz|referencia"),
    other_references=(
        r".*ref(erence)?(id|no|number|code)?",
        "(order|invoice)(id|no|num|number)?",
    ),
    type=(
        "event(type)?",
        "(transaction|txn|entry|record)?type",
        "kind|reportingcategory",
        "typ|tipo",
        "action",
    ),
    status=(
        f"(payment|transaction(al)?|txn|charge|capture|settlement|financial|booking)?({_STATUS})",
        "(payment|transaction|txn)(state|result)",
    ),
    sign=(
        "(d(r|ebit)(or)?c(r|redit)|c(r|redit)(or)?d(r|ebit)|dc|cd|sh|sollhaben|afbij|cdtdbt)"
        "(ind(icator)?|code|flag|mark|type|kennzeichen|kz)?",
    ),
    refunded=("amountrefunded|refund(ed)?amount|totalrefund(s|ed)|refunds",),
)
