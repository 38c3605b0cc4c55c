"""What the words in a column of types, statuses or signs mean.

Each pattern matches the whole of a squeezed cell, and the first that matches wins. The processors'
lists are those of their own references. A word in none of them is named to the user.
"""

import re
import unicodedata

from fs_review.reconcile import books

Meanings = tuple[tuple[str, str], ...]

# A row that moved no money, such as a declined payment or an authorisation.
VOID = "void"
SETTLED, PENDING, GIVEN_BACK = "settled", "pending", "given back"
# The part of a charge that was never captured. Stripe lists the whole charge, and then this.
UNCAPTURED = "uncaptured"
PAYMENT_REVERSAL, REFUND_REVERSAL = "payment_reversal", "refund_reversal"


def squeezed(text: str) -> str:
    """Its letters and digits in lower case, or itself if it has none."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold()) or text


def meaning(meanings: Meanings, key: str) -> str | None:
    return next((meant for pattern, meant in meanings if re.fullmatch(pattern, key)), None)


SIGNS = {
    **dict.fromkeys(("dr", "d", "debit", "dbit", "db", "s", "soll", "af", "out", "outgoing"), -1),
    **dict.fromkeys(("cr", "c", "credit", "crdt", "h", "haben", "bij", "in", "incoming"), 1),
    "-": -1,
    "+": 1,
}
YES, NO = "true|yes|y|1|ja|oui|si", "false|no|n|0|nein|non"
_FAILED = (
    "fail(ed|ure)?|declined?|denied|refused|rejected|void(ed)?|cancell?ed|expired|error|blocked"
    "|reverted|returned|bounced|abandoned|aborted|unsuccessful|removed|deleted|time(d)?out"
)
STATUSES = (
    (f"(payment|transaction|charge|capture|settlement|gateway|processor)?({_FAILED})", VOID),
    ("reversed|unclaimed|memo|draft|abgelehnt|storniert|fehlgeschlagen|annule|refuse|echoue", VOID),
    ("(denegad|cancelad|rechazad|annullat|rifiutat)[oa]|geannuleerd|geweigerd|mislukt", VOID),
    ("pending.*|processing|inprogress|authori[sz](ed|ation)|requires.*|incomplete|open", PENDING),
    ("un(paid|captured|settled|cleared)|(on)?hold|held|awaiting.*|created|scheduled|sent", PENDING),
    ("(over)?due|submitted.*|settling|intransit|unreconciled|partiallypaid|initiated", PENDING),
    ("ausstehend|offen|vorgemerkt|pendiente|enattente|insospeso|inbehandeling", PENDING),
    ("(partial(ly)?|fully)?refund(ed)?|dispute(d|lost)|charged?back|reembolsado", GIVEN_BACK),
    ("(payment)?(paid|settled|succe(ss(ful)?|eded)|completed?|captured|received)|ok|done", SETTLED),
    ("posted|booked|book|cleared|processed|approved|confirmed|available|executed|closed", SETTLED),
    ("reconciled|matched|deposited|paidout|disputewon|fulfilled|shipped|delivered", SETTLED),
    ("abgeschlossen|gebucht|bezahlt|completa[dt]o|pagado|termine|effectue|paye|voltooid", SETTLED),
    # Under PayPal's "Balance Impact".
    ("-?|credit|debit|soll|haben", SETTLED),
)
PAYPAL_STATUSES = (("s|f|v|reversed|placed", SETTLED), ("p", PENDING), ("d", VOID))

# Of the rows that moved no money, those that may cancel another row.
UNDOING = "void(ed)?|cancell?ed|reversed|reverted|returned|bounced"

# Types of rows that together settle one ledger row.
IN_PARTS = ".*instal+ment.*|partialcapture"
# Types that a file with no minus signs writes as positive, though they are money out.
OUTGOING = "debit|dr|withdrawal"
EVENTS = (
    ("payments?|sales?|charges?|captured?|settle(d|ment)|purchase|instal+ment", books.PAYMENT),
    ("partialcapture|(sales)?receipt|invoice|order|donation|subscription|renewal", books.PAYMENT),
    ("zahlung|paiement|pago|pagamento|betaling", books.PAYMENT),
    (
        "(partial|payment|card)?refund(s|ed)?|return|credit(note|memo)|(ruck)?erstattung",
        books.REFUND,
    ),
    ("refund(ed)?(fail(ure|ed)|revers(al|ed))", REFUND_REVERSAL),
    ("(payment|charge|settled)?reversal|settledreversed", PAYMENT_REVERSAL),
    ("(chargeback|dispute)(revers(al|ed)|won)", books.REVERSAL),
    ("(second)?chargebacks?|disputes?", books.CHARGEBACK),
    ("(account|bank|service|monthly|processing|dispute|chargeback)?fees?", books.ACCOUNT_FEE),
    ("(stripe|stripefx)fee|networkcost", books.ACCOUNT_FEE),
    ("(merchant)?payouts?(reversal|failure|cancel)?", books.PAYOUT),
    ("(balance)?transfer(reversal|cancel|failure|refund)?|topup(reversal)?", books.TRANSFER),
    ("(rolling|paymentnetwork)?reserve(hold|transaction|released?)?", books.RESERVE_HOLD),
    (".*reservedfunds|(payout)?minimumbalance.*", books.RESERVE_HOLD),
    ("(currency)?conversion", books.CONVERSION),
    (f"(pre|re)?auth(ori[sz](ation|ed|e)|only)?|verification|(.*ed)?({_FAILED}).*", VOID),
    (
        "(?!.*fee).*(refund|rembours|reembolso|rimborso).*|(ach|sepa|che(ck|que))return",
        books.REFUND,
    ),
    # These say how a row was paid, or in which direction, and not what it is.
    ("-?|deposit|withdrawal|ach|wire|che(ck|que)|cash|pos|atm|(bank|wire|sepa)transfer", ""),
    ("(direct)?(debit|credit)|dr|cr|(credit|debit)?card(payment)?|sepa|bacs|standingorder", ""),
    ("achcredit|visa|mastercard|amex|americanexpress|discover|maestro", ""),
)
STRIPE_EVENTS = (
    ("partialcapturereversal", UNCAPTURED),
    ("chargefailure|paymentfailurerefund", PAYMENT_REVERSAL),
    # An adjustment is read together with its description and source.
    ("adjustment(chargeback|dispute)(?!.{0,12}fee).*", books.CHARGEBACK),
    ("adjustmentrefundfail.*", REFUND_REVERSAL),
    ("adjustment.*fee.*|tax.*|stripefeetax|feecreditfunding|platformfee", books.ACCOUNT_FEE),
    (
        "contribution|climateorder.*|applicationfee(refund)?|platformearning(refund)?",
        books.ACCOUNT_FEE,
    ),
    (
        "advance(funding)?|anticipationrepayment|financing.*|connectcollectiontransfer",
        books.TRANSFER,
    ),
    (
        "(in|out)bound(transfer|payment).*|obligation.*|issuing.*|stripebalancepayment.*",
        books.TRANSFER,
    ),
    ("paymentunreconciled|unreconciledcustomerfunds", books.TRANSFER),
    ("otheradjustment", books.ADJUSTMENT),
    *EVENTS,
)
ADYEN_EVENTS = (
    ("(settled|advanced)(externally|bulk|installment)?(withinfo)?", books.PAYMENT),
    ("refunded(externally|bulk|installment)?(withinfo)?", books.REFUND),
    ("capturefailed", PAYMENT_REVERSAL),
    (
        ".*fees?|misccosts|invoicededuction|(payment|settle)cost|advancementcomm.*",
        books.ACCOUNT_FEE,
    ),
    ("(second)?chargeback.*", books.CHARGEBACK),
    ("depositcorrection|reserveadjustment", books.RESERVE_HOLD),
    ("bankinstructionreturned|internalcompanypayout|epapaid|paidout(reversed)?", books.PAYOUT),
    ("matchedstatement|merchantpayin(reversed)?|xastransfer", books.TRANSFER),
    ("manualcorrected", books.ADJUSTMENT),
    *EVENTS,
)
PAYPAL_CODES = (
    ("t01..|t0008|t110[89]", books.ACCOUNT_FEE),
    ("t00..|t3000", books.PAYMENT),
    ("t1107|t111[35]", books.REFUND),
    ("t120[12578]|t1106|t111[4689]", books.CHARGEBACK),
    ("t1100|t1112", PAYMENT_REVERSAL),
    ("t02..", books.CONVERSION),
    ("t04..", books.PAYOUT),
    ("t(03|05|06|07|10|16|17|18|20|22|50|97)..|t110[124]", books.TRANSFER),
    ("t(15|21)..|t1105|t111[01]", books.RESERVE_HOLD),
    ("t(08|09|14|19)..|t1103|t1117|t120[034]", books.ADJUSTMENT),
    ("t13..|t9800", VOID),
)
# In English, Spanish, German, French, Italian and Dutch.
PAYPAL_EVENTS = (
    (".*(conversi|umrechnung|omrekening).*", books.CONVERSION),
    (".*(hold|reserve|release|retenci|liberaci|einbehalt|freigabe|suspen).*", books.RESERVE_HOLD),
    ("funds(notyet)?available|blockedpayments", books.RESERVE_HOLD),
    (".*(authori[sz]ation|autorisierung)|order|invoice(sent|received)|request.*|.*item", VOID),
    (".*fee(reversal|refund)?|.*gebuhr|(comision|tarifa|frais|postage).*", books.ACCOUNT_FEE),
    (".*(chargeback|contracargo|ruckbuchung|retrofacturation).*|paymentreversal", books.CHARGEBACK),
    (".*(refund|reembolso|ruckzahlung|rembours|rimborso|terugbetaling).*", books.REFUND),
    (".*(withdraw|retir|virement|prelievo|opname|autosweep).*|.*abbuchung.*konto", books.PAYOUT),
    ("allgemeineabbuchung.*", books.PAYOUT),
    (".*(bonus|incentive|redemption|dividend|adjustment|correction|cashback).*", books.ADJUSTMENT),
    (
        ".*(deposit|transfer|funding|bankgutschrift|consolidation|disburse|billpay).*",
        books.TRANSFER,
    ),
    (".*(paypaldebit|debitcardtransaction|buyercredit|bml|payable|receivable).*", books.TRANSFER),
    (".*revers(al|ed).*", PAYMENT_REVERSAL),
    (
        ".*(payment|pago|zahlung|paiement|pagamento|betaling|checkout|terminal|sale).*",
        books.PAYMENT,
    ),
    (".*(donati|donaci|donazi|spende|abbuchung).*|don", books.PAYMENT),
)
