"""Each view's main action, checked against what an agent is given afterwards."""

import json
import os
import re
import subprocess

import pytest
from owner import Owner
from playwright.sync_api import expect

OLD, NEW = "Staging is reset from a snapshot every night.", "Staging is reset from a snapshot every Monday."


def test_a_note_is_added_by_keyboard_alone(owner: Owner) -> None:
    page = owner.open()
    expect(page.get_by_text("No notes yet")).to_be_visible()
    for key in ["Tab", "Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Text")).to_be_focused()
    page.keyboard.type("Deploys go out on **Tuesdays**.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("article strong")).to_have_text("Tuesdays")
    assert owner.notes() == ["Deploys go out on **Tuesdays**."]
    page.wait_for_load_state()
    page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()


def test_notes_are_filtered_and_paged(owner: Owner) -> None:
    rows = [{"text": f"Ledger entry {n}.", "source": f"entry-{n}", "date": "2024-05-01"} for n in range(60)]
    (owner.home / "notes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    owner.run("import", "notes.jsonl")
    owner.save("We chose tea.", "--kind", "decision", "--date", "2025-01-10")
    page = owner.open()
    first = page.locator(".opening").all_inner_texts()
    owner.press("Older →")
    second = page.locator(".opening").all_inner_texts()
    assert (len(first), len(set(first + second))) == (50, 61)
    page.get_by_text("Filters").click()
    page.get_by_label("From").fill("2025-01-01")
    owner.press("Apply")
    expect(page.locator(".opening")).to_have_text(["We chose tea."])
    page.get_by_label("Kind").select_option("task")
    owner.press("Apply")
    expect(page.get_by_text("No such notes")).to_be_visible()


def test_many_notes_are_trashed_restored_and_erased(owner: Owner) -> None:
    for word in ["apples", "bread", "cheese"]:
        owner.save(f"Buy {word}.", "--source", word)
    page = owner.open()
    expect(page.get_by_role("button", name="Move to trash")).to_be_disabled()
    page.get_by_label("apples").check()
    page.get_by_label("bread").check()
    owner.press("Move to trash")
    assert owner.notes() == ["Buy cheese."]
    owner.press("Trash")
    page.get_by_label("Select all").check()
    owner.press("Restore")
    assert len(owner.notes()) == 3
    page.get_by_label("Select all").check()
    page.get_by_label("bread").uncheck()
    owner.press("Erase…")
    expect(page.get_by_role("heading", level=1)).to_have_text("Erase these 2 notes for good?")
    assert len(owner.notes()) == 3
    owner.press("Erase for good")
    assert owner.notes() == ["Buy bread."]


def test_a_note_is_corrected_pinned_retracted_and_restored(owner: Owner) -> None:
    page = owner.open(f"note?id={owner.save(OLD, '--source', 'staging', '--private')}")
    owner.press("Correct")
    expect(page.get_by_label("Text")).to_have_value(OLD)
    page.get_by_label("Text").fill(NEW)
    owner.press("Save")
    expect(page.locator(".diff del")).to_have_text("night.")
    expect(page.locator(".diff ins")).to_have_text("Monday.")
    owner.press("Pin")
    [note] = owner.run("list")["notes"]
    assert (note["opening"], note["pinned"], note["private"]) == (NEW, True, True)
    owner.press("Retract")
    page.get_by_label("Reason").fill("Staging is gone.")
    owner.press("Save")
    assert owner.notes() == []
    page.locator(".history .title").last.click()
    owner.press("Restore")
    assert owner.notes() == [OLD]


def test_search_shows_the_agents_reply_its_reasons_and_the_past(owner: Owner) -> None:
    old = owner.save("Invoices are stored in MySQL.", "--date", "2024-03-14")
    owner.save("Invoices are stored in PostgreSQL.", "--supersedes", old, "--date", "2025-09-01")
    page = owner.open("search")
    page.get_by_label("Question").fill("Where are invoices stored?")
    owner.press("Search")
    expect(page.locator("#results .prose")).to_have_text(["Invoices are stored in PostgreSQL."])
    expect(page.locator(".why .badge")).to_have_text(["words"])
    environment = {"HOME": str(owner.home), **owner.settings}
    command = [os.environ["BINARY"], "search", "Where are invoices stored?"]
    agents = subprocess.check_output(command, env=environment, cwd=owner.home, text=True)
    # The first line holds the time taken.
    assert page.locator("#reply").inner_text().splitlines()[1:] == agents.splitlines()[1:]
    page.get_by_label("As of").fill("2024-12-31")
    owner.press("Search")
    expect(page.locator("#results .prose")).to_have_text(["Invoices are stored in MySQL."])


@pytest.mark.parametrize("in_conflict", [False, True])
@pytest.mark.parametrize(
    ("verdict", "left"), [("Newer replaces older", [NEW]), ("Older replaces newer", [OLD]), ("Both true", [NEW, OLD])]
)
def test_a_pair_is_settled_in_one_click(owner: Owner, in_conflict: bool, verdict: str, left: list[str]) -> None:
    link = ["--supersedes", owner.save("Nobody resets it.", "--date", "2024")] if in_conflict else []
    owner.save(OLD, "--source", "staging", "--date", "2025-01-01", *link)
    owner.save(NEW, "--source", "staging", "--date", "2025-02-01", *link)
    page = owner.open("review")
    expect(page.locator("#conflicts .prose" if in_conflict else "#overlaps .prose")).to_have_text([OLD, NEW])
    owner.press(verdict)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert owner.notes() == ([f"{OLD} {NEW}"] if in_conflict and verdict == "Both true" else left)
    assert owner.notes("overlap") == owner.notes("conflict") == []


def test_a_short_note_corrects_a_long_document_instead_of_hiding_it(owner: Owner) -> None:
    parts = [f"## Step {n}\n\nTurn valve {n} by a quarter, and write down what gauge {n} shows." for n in range(40)]
    manual = owner.save("\n\n".join([OLD, *parts]), "--source", "manual", "--date", "2024")
    owner.save(NEW, "--source", "manual")
    expect(owner.open("review").locator("#overlaps .prose").first).to_contain_text(OLD)
    owner.press("Newer corrects this part")
    expect(owner.page.get_by_text("Nothing to review")).to_be_visible()
    assert [note["corrects"] for note in owner.run("list")["notes"]] == [[manual], []]


def test_a_decision_that_lost_its_evidence_is_confirmed(owner: Owner) -> None:
    fact = owner.save("The host has two cores.")
    owner.save("Builds run one at a time.", "--kind", "decision", "--based-on", fact)
    successor = owner.save("We bought a machine with three cores.", "--supersedes", fact)
    expect(owner.open("review").locator("#doubts")).to_contain_text("three cores")
    owner.press("Still holds")
    assert owner.notes("review") == []
    assert owner.run("list", "--kind", "decision")["notes"][0]["based_on"] == [successor]


def test_a_decision_about_a_dead_file_is_confirmed(owner: Owner) -> None:
    (owner.home / "cache.rs").write_text("fn evict() {}\n")
    git = ["git", "-C", str(owner.home), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in [["init", "-q"], ["add", "cache.rs"], ["commit", "-qm", "Start"]]:
        subprocess.run(git + step, check=True)
    note = owner.save("Eviction lives in cache.rs.", "--kind", "decision")
    for step in [["rm", "-q", "cache.rs"], ["commit", "-qm", "Drop the cache"]]:
        subprocess.run(git + step, check=True)
    expect(owner.open(f"note?id={note}").locator("aside")).to_contain_text("cache.rs")
    expect(owner.open("review").locator("#doubts .callout")).to_contain_text("cache.rs")
    owner.press("Still holds")
    assert owner.notes("review") == []


def test_the_graph_leads_to_entities_and_notes(owner: Owner, lightrag: str) -> None:
    owner.settings |= {"LIGHTRAG_URL": lightrag, "LIGHTRAG_SEARCH_DEADLINE": "20s"}
    owner.save("The Billing Service stores orders in Postgres. The Billing Service reads Kafka.")
    owner.save("The Mail Worker reads Kafka.", "--source", "mail")
    owner.run("sync")
    page = owner.open("graph")
    page.locator(".chips a", has_text="Billing Service").click()
    page.locator(".picture a", has_text="Kafka").locator("circle").click()
    expect(page.locator("#entity")).to_contain_text("Kafka")
    expect(page.locator(".picture text", has_text="Mail Worker")).to_be_visible()
    page.locator("#mentions").get_by_role("link", name="mail", exact=True).click()
    expect(page.locator("article")).to_have_text("The Mail Worker reads Kafka.")


def test_with_no_server_the_graph_explains_itself(owner: Owner) -> None:
    expect(owner.open("graph").locator(".empty")).to_contain_text("LIGHTRAG_URL")


def test_activity_shows_questions_misses_unused_notes_and_health(owner: Owner) -> None:
    used = owner.save("Invoices are stored in MySQL.", "--date", "2024")
    owner.save("The office plant likes shade.", "--date", "2024")
    owner.run("search", "invoices")
    owner.run("search", "giraffes")
    owner.open("search?query=plant")  # The owner's own searches are no agent's.
    page = owner.open("activity")
    expect(page.locator("#calls .title")).to_have_text(["giraffes", "invoices"])
    expect(page.locator(".chart .median")).to_have_count(2)
    expect(page.locator("#unused .opening")).to_have_text(["The office plant likes shade."])
    expect(page.locator("#health li").first).to_be_visible(timeout=30_000)
    owner.press("Found nothing")
    expect(page.locator("#calls .title")).to_have_text(["giraffes"])
    expect(owner.open(f"note?id={used}").locator("#use")).to_contain_text("1 time")


@pytest.mark.parametrize(("language", "letters"), [("en", "[A-Za-z]"), ("ru", "[А-Яа-я]")])
def test_every_view_of_the_demo_fits_in_each_language(owner: Owner, language: str, letters: str) -> None:
    owner.serve("demo", "--ui", "--lang", language)
    views = {name: name for name in ["write", "review", "graph", "activity"]}
    views |= {"notes": "", "note": "note?id=payment-retries", "search": "search?query=API"}
    backgrounds = set()
    for look, width in [("light", 1280), ("dark", 1280), ("phone", 360)]:
        owner.page.set_viewport_size({"width": width, "height": 800})
        owner.page.emulate_media(color_scheme="dark" if look == "dark" else "light")
        for name, address in views.items():
            page = owner.open(address)
            expect(page.locator("html")).to_have_attribute("lang", language)
            expect(page.locator(".sidebar nav a")).to_have_text([re.compile(letters)] * 5)
            expect(page.locator("#health > p")).to_have_count(0, timeout=30_000)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (look, name)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}-{language}-{look}.png", full_page=True)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
