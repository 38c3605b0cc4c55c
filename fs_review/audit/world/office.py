"""Who keys an event, when, and through which channel."""

from fs_review.audit.world.company import CHANNELS, Company
from fs_review.audit.world.days import HOUR, SATURDAY, weekday
from fs_review.core.seeding import Stream

# Days from an event to its keying. Each further day is three quarters as likely.
_LAGS = [lag for lag in range(19) for _ in range(200 * 3**lag // 4**lag)]
_USUAL_CHANNEL_PERCENT = 85
_COVER_PERCENT = 6
_EVENING_PERCENT = 12
_WEEKEND_WORK_PERCENT = 50


class Office:
    def __init__(self, company: Company, stream: Stream) -> None:
        self._company = company
        self._stream = stream
        self._clerks = [each.staff for each in company.staff.values() if each.role == "clerk"]
        self._clerks_at = {
            site: [clerk for clerk in self._clerks if company.staff[clerk].site == site]
            for site in company.sites
        }

    def keying(self, dated: int, site: str, party: str = "") -> tuple[int, int, int, str, str, str]:
        """The fields of an Entry from `dated` to `channel`."""
        stream, company = self._stream, self._company
        day = dated + stream.choice(_LAGS)
        if weekday(day) >= SATURDAY and not stream.chance(_WEEKEND_WORK_PERCENT):
            day += 7 - weekday(day)
        if ("", day) in company.occasions:
            day += 1
        if stream.chance(_EVENING_PERCENT):
            second = 18 * HOUR + stream.below(4 * HOUR)
        else:
            second = 8 * HOUR + stream.below(10 * HOUR)

        account = company.parties.get(party)
        if stream.chance(_COVER_PERCENT):
            clerk = stream.choice(self._clerks)
        elif account and account.home_site == site:
            clerk = account.account_clerk
        else:
            clerk = stream.choice(self._clerks_at[site])
        while (clerk, day) in company.away:
            clerk = stream.choice(self._clerks)

        usual = account and stream.chance(_USUAL_CHANNEL_PERCENT) and account.usual_channel
        return dated, day, second, site, clerk, usual or stream.choice(CHANNELS)
