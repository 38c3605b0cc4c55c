"""A general ledger. Debits are positive and credits negative, so it always sums to nil."""

from collections import defaultdict
from dataclasses import dataclass

Balances = defaultdict[str, int]
_RESULTS = ("income:", "expense:")


@dataclass(frozen=True, slots=True)
class Accounts:
    """One closed year."""

    opening: Balances
    closing: Balances
    # The income and expense accounts, before they were closed to equity.
    results: Balances
    # By event and account.
    movements: defaultdict[tuple[str, str], int]

    def moved(self, event: str, *accounts: str) -> int:
        return sum([self.movements[event, account] for account in accounts])

    def balance(self, *accounts: str) -> int:
        return sum([self.closing[account] for account in accounts])

    def rise(self, *accounts: str) -> int:
        return sum([self.closing[account] - self.opening[account] for account in accounts])


class Ledger:
    def __init__(self, brought_forward: dict[str, int]) -> None:
        self.balances: Balances = defaultdict(int, brought_forward)
        self._start_year()

    def _start_year(self) -> None:
        self._opening = self.balances.copy()
        self._results: Balances = defaultdict(int)
        self._movements: defaultdict[tuple[str, str], int] = defaultdict(int)

    def post(self, event: str, debit: str, credit: str, amount: int) -> None:
        if not amount:
            return
        self.balances[debit] += amount
        self.balances[credit] -= amount
        self._movements[event, debit] += amount
        self._movements[event, credit] -= amount

    def bring_to(self, event: str, account: str, balance: int, against: str) -> None:
        """Post whatever leaves the account at that balance."""
        self.post(event, account, against, balance - self.balances[account])

    def profit(self) -> int:
        return -sum([amount for name, amount in self.balances.items() if name.startswith(_RESULTS)])

    def close_results(self, minority_share: int) -> None:
        """Move the year's profit to retained earnings and non-controlling interests."""
        for name in [name for name in self.balances if name.startswith(_RESULTS)]:
            self._results[name] = self.balances[name]
            self.bring_to("net_income", name, 0, "retained_earnings")
        self.post("net_income", "retained_earnings", "nci", minority_share)

    def end_year(self) -> Accounts:
        accounts = Accounts(self._opening, self.balances.copy(), self._results, self._movements)
        self._start_year()
        return accounts
