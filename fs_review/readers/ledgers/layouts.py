"""The layouts of processors' exports, and of plain files.

Headers are matched whole, in lower case, with only their letters and digits. Where a role lists
several patterns, the first that finds a column wins.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from fs_review.readers.tables.numbers import Mark
from fs_review.reconcile.books import (
    ACCOUNT_FEE,
    CHARGEBACK,
    PAYMENT,
    REFUND,
    RESERVE_HOLD,
    RESERVE_RELEASE,
    REVERSAL,
)

Units = Literal["major", "minor", "hundredths"]
# The event of a row that moved no money, such as a declined payment.
VOID = "void"


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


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
    # (pattern of a squeezed type, event); the first that matches wins.
    events: tuple[tuple[str, str], ...] = ()
    # A column of DR and CR that gives the amounts their signs.
    direction: tuple[str, ...] = ()
    # (column, value) of rows that moved no money.
    voids: tuple[tuple[str, str], ...] = ()
    # The part of a payment that was given back, where that has no row of its own.
    refunded: tuple[str, ...] = ()
    part: tuple[str, ...] = ()
    # Where set, only rows that start with this record type are data.
    record_type: str = ""
    units: Units | None = None
    mark: Mark | None = None


_EVENTS = (
    ("payments?|sales?|charges?|captured?|settled|purchase|receipt|invoice|order", PAYMENT),
    ("(partial|payment)?refund(s|ed)?|return|credit(note|memo)", REFUND),
    ("(chargeback|dispute)(revers(al|ed)|won)", REVERSAL),
    ("(second)?chargebacks?|disputes?", CHARGEBACK),
    ("(account|service|monthly|stripe|stripefx|processing)?fees?|networkcost", ACCOUNT_FEE),
    ("(merchant)?payouts?(reversal|failure|cancel)?", "payout"),
    ("(balance)?transfer(reversal)?|topup(reversal)?", "transfer"),
    (".*reserve(release|released)", RESERVE_RELEASE),
    ("(rolling)?reserve(hold|transaction)?|.*reservedfunds|payoutminimumbalance.*", RESERVE_HOLD),
    ("(currency)?conversion", "conversion"),
)
_STRIPE_METADATA = r".*metadata.*|.+metadata"
_STRIPE_REFERENCES = (_STRIPE_METADATA, "source(id)?|chargeid|paymentintentid|invoice(id|number)")

_STRIPE_BALANCE = Layout(
    "Stripe balance report",
    signature=("balancetransactionid", "gross"),
    id=("balancetransactionid",),
    money=(Money(("currency",), ("gross",)),),
    other_references=(*_STRIPE_REFERENCES, "balancetransactionid", "description"),
    type=("reportingcategory",),
    events=(*_EVENTS, ("tax", ACCOUNT_FEE)),
    mark=".",
)
_STRIPE_HISTORY = Layout(
    "Stripe balance history",
    signature=("id", "type", "source", "amount", "fee", "net", "availableon(utc)?"),
    id=("id",),
    money=(Money(("currency",), ("amount",)),),
    other_references=(*_STRIPE_REFERENCES, "id", "description"),
    type=("type",),
    events=_EVENTS,
)
_STRIPE_PAYMENTS = Layout(
    "Stripe payments",
    signature=("id", "amount", "amountrefunded", "captured|sellermessage"),
    id=("id",),
    money=(Money(("currency",), ("amount",)),),
    other_references=(*_STRIPE_REFERENCES, "id", "description"),
    voids=(("status", "failed|cancell?ed|incomplete|uncaptured|blocked|requires.*"),),
    refunded=("amountrefunded",),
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
    events=(
        ("settled(externally|bulk|installment)?(withinfo)?", PAYMENT),
        ("refunded(externally|bulk|installment)?(withinfo)?", REFUND),
        ("chargebackreversed.*", REVERSAL),
        ("(second)?chargeback.*", CHARGEBACK),
        ("misccosts|invoicededuction|paymentcost|settlecost", ACCOUNT_FEE),
        ("depositcorrection|reserveadjustment", RESERVE_HOLD),
        ("manualcorrected|merchantpayin(reversed)?", "transfer"),
        *_EVENTS,
    ),
    mark=".",
)
_PAYPAL_SETTLEMENT = Layout(
    "PayPal settlement report",
    signature=("ch", "transactioneventcode", "transactiondebitorcredit", "grosstransactionamount"),
    id=("transactionid",),
    money=(Money(("grosstransactioncurrency",), ("grosstransactionamount",)),),
    reference=("invoiceid",),
    other_references=("customfield", "transactionid"),
    type=("transactioneventcode",),
    events=(
        ("t(00|05)..", PAYMENT),
        ("t1107|t1115", REFUND),
        ("t1201|t1106|t1114|t1118", CHARGEBACK),
        ("t1202|t1205|t1207|t1208|t1119", REVERSAL),
        ("t01..|t1108|t1109", ACCOUNT_FEE),
        ("t02..", "conversion"),
        ("t04..", "payout"),
        ("t(03|06|07|17|20|22)..|t1101|t1104", "transfer"),
        ("t(15|21)..|t1105|t1110|t1111", RESERVE_HOLD),
    ),
    direction=("transactiondebitorcredit",),
    record_type="SB",
    units="hundredths",
)
# Headers and types in English, Spanish, German, French, Italian and Dutch.
_PAYPAL_ID = (
    "transactionid|iddetransaccion|transaktionscode|numerodetransaction|codicetransazione"
    "|transactiereferentie"
)
_PAYPAL_GROSS = "gross|brut+o?|avantcommission|lordo"
_PAYPAL_ACTIVITY = Layout(
    "PayPal activity",
    signature=(
        _PAYPAL_ID,
        _PAYPAL_GROSS,
        "timezone|zonahoraria|zeitzone|fuseauhoraire|fusoorario|tijdzone|referencetxnid",
    ),
    id=(_PAYPAL_ID,),
    money=(Money(("currency|divisa|wahrung|devise|valuta",), (_PAYPAL_GROSS,)),),
    reference=(
        "invoice(number|id)|(id|numero)defactur[ae]|rechnungsnummer|n(umero)?fattura"
        "|factuur(nummer|referentie)",
    ),
    other_references=("customnumber", _PAYPAL_ID),
    type=("type?|tipo", "descrip[ct]ion|beschreibung|descrizione|omschrijving"),
    events=(
        (".*(conversi|umrechnung|omrekening).*", "conversion"),
        (".*(authori[sz]ation|autorisierung)|order|invoice(sent|received)|requests.*", VOID),
        (".*(release|cancellationofhold|reversalof.*hold|liberaci|freigabe).*", RESERVE_RELEASE),
        (".*(hold|reserve|retenci|einbehalt|suspen).*", RESERVE_HOLD),
        (".*fee(reversal|refund)?|.*gebuhr|(comision|tarifa|frais).*", ACCOUNT_FEE),
        ("chargebackreversal", REVERSAL),
        (".*(chargeback|contracargo|ruckbuchung|retrofacturation).*|paymentreversal", CHARGEBACK),
        (".*(refund|reembolso|ruckzahlung|rembours|rimborso|terugbetaling).*", REFUND),
        (".*(withdraw|retir|virement|prelievo|opname|autosweep).*|.*abbuchung.*konto", "payout"),
        ("allgemeineabbuchung.*", "payout"),
        (".*(deposit|transfer|bankgutschrift).*", "transfer"),
        (".*", PAYMENT),
    ),
    voids=(
        ("status|estado", "denied|failed|cancell?ed|removed|expired|denegado|abgelehnt"),
        ("balanceimpact|auswirkungaufguthaben", "memo"),
    ),
)
PROCESSORS = (
    _STRIPE_BALANCE,
    _STRIPE_HISTORY,
    _STRIPE_PAYMENTS,
    _ADYEN,
    _PAYPAL_SETTLEMENT,
    _PAYPAL_ACTIVITY,
)

MINOR_UNITS = "(in)?(minor(units?)?|cents|pence)"
_AMOUNT = f"(amount|amt)?({MINOR_UNITS})?"
PLAIN = Layout(
    "plain table",
    signature=(),
    id=("id", "settlementid", ".*(transaction|txn|tx|entry|ledger)(id|no|number)", ".+id"),
    money=(
        Money(
            ("currency(code)?", "ccy|curr?|wahrung|devise|divisa|moneda|valuta", ".+currency"),
            (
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
    type=("event(type)?", "(transaction|txn|entry)?type", "kind|reportingcategory"),
    events=_EVENTS,
    direction=("d(r|ebit)(or)?c(r|redit)(indicator)?|c(r|redit)(or)?d(r|ebit)(indicator)?|dc|cd",),
    voids=(
        ("(payment|transaction)?status", "failed|declined|denied|refused|rejected|voided|void"),
    ),
    part=("part",),
)
