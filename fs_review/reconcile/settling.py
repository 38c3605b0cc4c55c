"""How the processor of levels 4 and 5 settles a row, rightly or with one planted fault."""

from datetime import date

from fs_review.core.money import divide_rounded
from fs_review.core.seeding import Stream
from fs_review.reconcile.books import LedgerRow, Settlement
from fs_review.reconcile.draws import Ids, misstated
from fs_review.reconcile.processor import Processor
from fs_review.reconcile.report import AMOUNT, CURRENCY, DUPLICATE, FEE, FX, IN_TRANSIT, MISSING


class Settler:
    """Figures that follow from a wrong one are worked out from it, as a real system would."""

    def __init__(self, stream: Stream, processor: Processor, ids: Ids) -> None:
        self._stream = stream
        self._processor = processor
        self._pricing = processor.pricing
        self._ids = ids

    def settle(
        self, row: LedgerRow, booked: date, status: str, split: bool, wrong_decimals: bool
    ) -> list[Settlement]:
        if status in (MISSING, IN_TRANSIT):
            return []
        stream = self._stream
        if not split:
            parts = [self._part(row, 1, row.amount, self._day(booked))]
        else:
            amounts = self._instalments(row.amount)
            days = sorted(self._day(booked) for _ in amounts)
            parts = [self._part(row, at + 1, amounts[at], day) for at, day in enumerate(days)]
        if status not in (DUPLICATE, CURRENCY, AMOUNT, FX, FEE):
            return parts

        victim = parts.pop(stream.below(len(parts)))
        number, amount, day = victim.part, victim.amount, victim.settled_on
        if status == DUPLICATE:
            amount = misstated(stream, amount) if stream.chance(25) else amount
            parts += [victim, self._part(row, number, amount, self._day(booked))]
        elif status == CURRENCY:
            other = stream.choice([c for c in self._pricing.currencies if c != row.currency])
            parts.append(self._part(row._replace(currency=other), number, amount, day))
        elif status == FX:
            parts.append(self._with_wrong_conversion(victim))
        elif status == FEE:
            parts.append(self._with_wrong_fee(victim))
        elif wrong_decimals:
            parts.append(self._part(row, number, self._as_if_cents(amount, row.currency), day))
        elif not (split and stream.chance(60)):
            # Otherwise the part never comes.
            parts.append(self._part(row, number, misstated(stream, amount), day))
        return parts

    def _day(self, booked: date) -> str:
        return self._processor.settlement_day(self._stream, booked).isoformat()

    def _instalments(self, amount: int) -> list[int]:
        count = self._stream.between(2, 3)
        # Equal parts look like duplicates.
        if self._stream.chance(40):
            amounts = [amount // count] * (count - 1)
        else:
            amounts = [amount * self._stream.between(15, 40) // 100 for _ in range(count - 1)]
        return [*amounts, amount - sum(amounts)]

    def _part(self, row: LedgerRow, number: int, amount: int, day: str) -> Settlement:
        payout_gross = self._pricing.payout_gross(amount, row.currency, day)
        fee = self._pricing.fee(row.event, row.currency).on(payout_gross)
        return Settlement(
            self._ids.new("stl"),
            row.reference,
            amount,
            row.currency,
            row.event,
            day,
            part=number,
            payout_currency=self._pricing.currencies[row.currency].payout_currency,
            payout_gross=payout_gross,
            fee=fee,
            net=payout_gross - fee,
        )

    def _as_if_cents(self, amount: int, currency: str) -> int:
        if self._pricing.currencies[currency].decimals == 0:
            return amount * 100 if self._stream.chance(50) else divide_rounded(amount, 100)
        return amount * 10 if self._stream.chance(50) else divide_rounded(amount, 10)

    def _with_wrong_conversion(self, right: Settlement) -> Settlement:
        stream, pricing = self._stream, self._pricing
        rate = pricing.rate(right.currency, right.settled_on)
        match stream.below(5):
            case 0:
                gross = right.payout_gross + stream.choice((-1, 1))
            case 1:
                gross = divide_rounded(right.payout_gross, 10)
            case 2:
                marked_down = rate - rate * stream.between(50, 300) // 10_000
                gross = pricing.convert(right.amount, right.currency, marked_down)
            case _:
                rates = [week.millionths for week in pricing.rates[right.currency]]
                stale = stream.choice([other for other in rates if other != rate])
                gross = pricing.convert(right.amount, right.currency, stale)
        gross += gross == right.payout_gross
        fee = pricing.fee(right.event, right.currency).on(gross)
        return right._replace(payout_gross=gross, fee=fee, net=gross - fee)

    def _with_wrong_fee(self, right: Settlement) -> Settlement:
        stream = self._stream
        terms = self._pricing.fee(right.event, right.currency)
        match stream.below(6):
            case 0:
                return right._replace(net=misstated(stream, right.net))
            case 1:
                fee = right.fee + stream.choice((-1, 1))
            case 2:
                fee = right.fee + stream.choice((-terms.fixed, terms.fixed))
            case 3:
                fee = right.fee * 2
            case _:
                points = terms.basis_points + 5 * stream.between(2, 20)
                fee = terms._replace(basis_points=points).on(right.payout_gross)
        fee += fee == right.fee
        return right._replace(fee=fee, net=right.payout_gross - fee)
