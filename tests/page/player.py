"""What a person does on the page. Controls are found by their roles and labels."""

import fs_review


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def first_task(environment, split, wanted):
    tasks = (fs_review.load_task(environment, split, index) for index in range(100))
    return next(task for task in tasks if wanted(task))


class Player:
    def __init__(self, page):
        self.page = page
        self.answer = page.get_by_role("region", name="Answer", exact=True)
        # Of the latest episode. Other tests play the same tasks on the same server.
        self.sid = None
        page.on("request", self._note_session)

    def _note_session(self, request):
        if request.url.endswith("/call"):
            self.sid = request.headers["x-session-id"]

    def open(self, server, environment, split, index=0, **_):
        self.page.goto(f"{server.url}/?environment={environment}&split={split}&index={index}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def show(self, tab):
        self.page.get_by_role("tab", name=tab, exact=True).click()

    def choice(self, name):
        return self.page.get_by_role("combobox", name=name, exact=True)

    def box(self, name):
        return self.page.get_by_role("textbox", name=name)

    def add_finding(self, kind, difference):
        self.press("Add finding")
        self.choice("Kind").last.select_option(kind)
        self.box("Difference").last.fill(str(difference))

    def add_exception(self, type, ledger_ids, settlement_ids):
        self.press("Add exception")
        self.choice("Type").last.select_option(type)
        self.box("Ledger IDs").last.fill(", ".join(ledger_ids))
        self.box("Settlement IDs").last.fill(", ".join(settlement_ids))

    def use_tool(self, name, **fields):
        """The text that the tool gave."""
        self.show("Tools")
        self.choice("Tool").select_option(name)
        for label, value in fields.items():
            self.box(label).fill(str(value))
        self.press("Run tool")
        output = self.page.get_by_role("log").locator("pre").first
        expect(output).not_to_have_text("Running…")
        return output.text_content()

    def add_adjustment(self, entry, *lines):
        self.press("Add adjustment")
        adjustment = self.answer.get_by_role("group", name="Adjustment").last
        adjustment.get_by_label("Entry, or").fill(entry)
        for at, (account, amount) in enumerate(lines):
            if at == adjustment.get_by_label("Account").count():
                adjustment.get_by_role("button", name="Add line").click()
            adjustment.get_by_label("Account").nth(at).select_option(account)
            adjustment.get_by_label("Change in cents").nth(at).fill(str(amount))
        return adjustment

    def vouch(self, entry):
        self.show("Evidence")
        self.page.get_by_role("textbox", name="entry", exact=True).fill(entry)
        self.press("Request evidence")
        exhibit = self.page.get_by_role("region", name=f"vouch {entry}")
        expect(exhibit).to_be_visible()
        return exhibit

    def problem(self):
        return self.answer.get_by_role("alert")

    def cells(self, sheet, column):
        """The texts of one column, in the rows that are drawn. The first column is 1."""
        return self.page.locator(f"[data-sheet={sheet}] tbody td:nth-of-type({column})")

    def submit(self):
        """The reward as shown."""
        self.press("Submit answer")
        return self.page.locator("#reward").text_content()

    def verdicts(self, heading):
        return self.answer.get_by_role("region", name=heading, exact=True).get_by_role("listitem")

    def marked_figures(self, selector):
        figures = self.page.locator(f".figure{selector}")
        return set(figures.evaluate_all("all => all.map(one => one.dataset.cell)"))

    def marked_rows(self, verdict):
        rows = self.page.locator(f".sheet tr[data-verdict={verdict}]")
        return set(rows.locator("td:first-of-type").all_text_contents())
