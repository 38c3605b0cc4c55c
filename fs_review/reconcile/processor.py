"""A drawn processor for levels 4 and 5: its month, terms and currencies, and how it settles."""

from bisect import bisect_left
from datetime import date, timedelta

from fs_review.core.money import divide_rounded
from fs_review.core.seeding import Stream
from fs_review.reconcile.books import CHARGEBACK, PAYMENT, REFUND, REVERSAL
from fs_review.reconcile.terms import ONE_DAY, RATE_SCALE, Calendar, Currency, Fee, Pricing, Rate

# By decimals: rough worth of one major unit, in millionths of a US dollar.
_WORTH_BY_DECIMALS = {
    2: {"USD": 1_000_000, "EUR": 1_090_000, "GBP": 1_280_000, "CAD": 730_000, "AUD": 660_000},
    0: {"JPY": 6_700, "KRW": 740, "CLP": 1_060},
    3: {"KWD": 3_260_000, "BHD": 2_650_000, "JOD": 1_410_000, "OMR": 2_600_000},
}
_WORTH = {code: worth for table in _WORTH_BY_DECIMALS.values() for code, worth in table.items()}
_DECIMALS = {code: decimals for decimals, table in _WORTH_BY_DECIMALS.items() for code in table}


def in_minor_units(cents: int, currency: str) -> int:
    """About as much as `cents` buys at home, and never nothing."""
    return max(1, divide_rounded(cents * 10 ** (_DECIMALS[currency] + 4), _WORTH[currency]))


class Processor:
    """The period runs from the day after one month's last business day to the next month's."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        first = date(stream.between(2022, 2026), stream.between(1, 12), 1)
        last = (first + timedelta(days=31)).replace(day=1) - ONE_DAY
        weekdays = [day for day in _days(first, last) if day.weekday() < 5]
        # A holiday just before the cut-off moves due dates across it.
        holidays = [stream.choice(weekdays[2:-5])]
        if stream.chance(60):
            holidays.append(stream.choice(weekdays[-3:-1]))
        self.calendar = Calendar(weekdays[-1], stream.between(2, 3), tuple(holidays))
        self.business_days = [day for day in weekdays if day not in holidays]

        prior_cut_off = first - ONE_DAY
        while prior_cut_off.weekday() >= 5:
            prior_cut_off -= ONE_DAY
        self.days = _days(prior_cut_off + ONE_DAY, self.calendar.as_of)
        lookback = _days(prior_cut_off - timedelta(days=6), prior_cut_off)
        self._due = {day: self.calendar.due(day) for day in lookback + self.days}
        self.open_days = [day for day in lookback if self._due[day] > prior_cut_off]
        self.due_days = [day for day in self.days if self._due[day] <= self.calendar.as_of]
        self.undue_days = self.days[len(self.due_days) :]

        self.home, second = stream.shuffled(_WORTH_BY_DECIMALS[2])[:2]
        self.odd_units = [stream.choice(list(_WORTH_BY_DECIMALS[places])) for places in (0, 3)]
        self.foreign = [second, *self.odd_units]
        # One foreign currency has a bank account of its own. The others are converted.
        kept = stream.choice(self.foreign)
        self.converted = [code for code in self.foreign if code != kept]
        currencies = {
            code: Currency(_DECIMALS[code], self.home if code in self.converted else code)
            for code in (self.home, *self.foreign)
        }
        rates = {code: self._weekly_rates(code) for code in self.converted}
        self.pricing = Pricing(currencies, self._fees(currencies), rates)

    def settlement_day(self, stream: Stream, booked: date) -> date:
        """On the first business day as a rule, now and then late, and never past the as-of date.

        A slower processor would leave hundreds of rows in transit for level 5 to list.
        """
        days = self.business_days
        earliest, latest = bisect_left(days, booked), bisect_left(days, self._due[booked])
        position = stream.between(earliest, latest + 1) if stream.chance(15) else earliest
        return days[min(position, len(days) - 1)]

    def _fees(self, currencies: dict[str, Currency]) -> dict[tuple[str, str], Fee]:
        stream = self._stream
        domestic = 5 * stream.between(28, 59)
        cross_border, conversion = 25 * stream.between(2, 6), 25 * stream.between(2, 8)
        fixed, dispute = stream.choice((10, 20, 25, 30)), stream.choice((1500, 2000, 2500))
        charges_refunds, returns_dispute_fee = stream.chance(35), stream.chance(35)
        fees = {}
        for code, (_, paid_in) in currencies.items():
            points = domestic + cross_border * (code != self.home) + conversion * (paid_in != code)
            fees[PAYMENT, code] = Fee(points, self._list_price(fixed, paid_in))
            if charges_refunds:
                fees[REFUND, code] = Fee(0, self._list_price(fixed, paid_in))
            fees[CHARGEBACK, code] = Fee(0, self._list_price(dispute, paid_in))
            if returns_dispute_fee:
                fees[REVERSAL, code] = Fee(0, -self._list_price(dispute, paid_in))
        return fees

    def _list_price(self, cents: int, currency: str) -> int:
        if currency == self.home:
            return cents
        amount = in_minor_units(cents, currency)
        step: int = 10 ** max(0, len(str(amount)) - 2)
        return divide_rounded(amount, step) * step

    def _weekly_rates(self, currency: str) -> list[Rate]:
        rate = _WORTH[currency] * RATE_SCALE // _WORTH[self.home]
        rate += rate * self._stream.between(-600, 600) // 10_000
        rates = []
        first = self.business_days[0]
        while first <= self.calendar.as_of:
            last = first + timedelta(days=6 - first.weekday())
            move = max(1, rate * self._stream.between(10, 150) // 10_000)
            rate += self._stream.choice((-move, move))
            rates.append(Rate(first.isoformat(), last.isoformat(), rate))
            first = last + ONE_DAY
        return rates


def _days(first: date, last: date) -> list[date]:
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
