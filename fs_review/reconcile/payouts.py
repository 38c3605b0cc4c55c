"""The payouts of levels 4 and 5, and the bank statement that they reach."""

from collections.abc import Iterator

from fs_review.core.seeding import Stream
from fs_review.reconcile.books import (
    ACCOUNT_FEE,
    RESERVE_HOLD,
    RESERVE_RELEASE,
    BankLine,
    Settlement,
)
from fs_review.reconcile.draws import Ids, misstated
from fs_review.reconcile.processor import Processor, in_minor_units

_OTHER_BUSINESS = (
    ("Payroll", -1),
    ("Office rent", -1),
    ("Supplier payment", -1),
    ("Sales tax", -1),
    ("Customer wire", 1),
    ("Transfer from savings", 1),
)


def pay_out(
    stream: Stream,
    processor: Processor,
    ids: Ids,
    trades: list[Settlement],
    days_per_payout: int,
    broken: int,
) -> tuple[list[Settlement], list[BankLine]]:
    """The settlements under their payout IDs, with the account's own movements, and the bank."""
    days = [day.isoformat() for day in processor.business_days]
    # A batch is paid on the business day after it closes, so the last one is still unpaid.
    paid_on = {
        day: days[payday]
        for position, day in enumerate(days)
        if (payday := (position // days_per_payout + 1) * days_per_payout) < len(days)
    }
    settlements = []
    batches: dict[tuple[str, str], list[Settlement]] = {}
    for row in (*trades, *_account_movements(stream, processor, ids, days, len(trades))):
        if row.settled_on in paid_on:
            batches.setdefault((paid_on[row.settled_on], row.payout_currency), []).append(row)
        else:
            settlements.append(row)

    bank = []
    for (day, currency), rows in stream.shuffled(batches.items()):
        payout_id = ids.new("po")
        settlements += [row._replace(payout_id=payout_id) for row in rows]
        if not (net := sum(row.net for row in rows)):
            continue
        amounts = _wrong_deposits(stream, net, currency) if broken > 0 else _deposits(stream, net)
        broken -= 1
        for amount in amounts:
            text = "Processor payout" if amount > 0 else "Processor debit"
            bank.append(BankLine(ids.new("bank"), day, text, payout_id, amount, currency))
    for text, sign in stream.shuffled(_OTHER_BUSINESS)[: stream.between(2, 4)]:
        amount = sign * stream.between(500, 4_000) * len(trades)
        bank.append(
            BankLine(ids.new("bank"), stream.choice(days), text, "", amount, processor.home)
        )
    return settlements, bank


def _account_movements(
    stream: Stream, processor: Processor, ids: Ids, days: list[str], volume: int
) -> Iterator[Settlement]:
    for event in (ACCOUNT_FEE, RESERVE_HOLD, RESERVE_RELEASE):
        for _ in range(stream.between(1, 2 + volume // 1000)):
            if event == ACCOUNT_FEE:
                amount = -100 * stream.between(5, 60)
            else:
                amount = stream.between(30, 150) * volume * (-1 if event == RESERVE_HOLD else 1)
            yield Settlement(
                ids.new("stl"),
                "",
                amount,
                processor.home,
                event,
                stream.choice(days),
                payout_currency=processor.home,
                payout_gross=amount,
                net=amount,
            )


def _deposits(stream: Stream, net: int) -> list[int]:
    """A sound payout may reach the bank in two lines, so two lines prove nothing."""
    if abs(net) < 10 or not stream.chance(15):
        return [net]
    first = net // 2 if stream.chance(30) else net * stream.between(20, 80) // 100
    return [first, net - first]


def _wrong_deposits(stream: Stream, net: int, currency: str) -> list[int]:
    match stream.below(5):
        case 0:
            return []
        case 1:
            return [net, net]
        case 2:
            bank_charge = in_minor_units(stream.choice((1000, 1500, 2500)), currency)
            return _deposits(stream, net - bank_charge)
        case _:
            wrong = misstated(stream, net)
            # A bookkeeper may flip a sign, but a bank does not.
            return [] if wrong == -net else _deposits(stream, wrong)
