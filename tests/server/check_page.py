"""The page in headless Chromium, used as a person would, on the model that `./run` leaves.

CI names this file. With SCREENSHOTS set to a folder, it leaves pictures there.
"""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import spkgdiag
from spkgdiag.diagnosis.folder import save_model
from spkgdiag.records.schema import finding, record_table
from tests.cohorts import ROOT
from tests.diagnosis.clinic import ABOUT, build
from tests.server.serving import STORED, Server

EXAMPLE = ROOT / "results/example/model"
SCREENS = {"laptop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 720}}
DIALOGUE = """\
Patient: I have had a cough and a high temperature since Monday, and maybe a sore throat.
Doctor: Any headache?
Patient: No.
Doctor: This looks like influenza. Rest, and come back if you get chest pain."""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serving"), EXAMPLE) as server:
        yield server
        assert server.stop() == ""


@pytest.fixture(scope="module")
def model():
    return spkgdiag.load(EXAMPLE)


@contextmanager
def visit(browser, server, screen="laptop"):
    """Afterwards: no error, nothing fetched from elsewhere or put in a URL, and nothing kept."""
    page, faults, urls = browser.new_page(viewport=SCREENS[screen]), [], []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
    page.on("request", lambda request: urls.append(request.url))
    page.goto(server.url)
    yield page
    assert not faults
    assert all(re.fullmatch(rf"{server.url}[a-z.]*", url) for url in [*urls, page.url])
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"
    page.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def diagnose(page, text):
    page.get_by_label("Complaint, note or dialogue").fill(text)
    button(page, "Diagnose").click()


def expect_answer(page, prediction):
    top = prediction.diagnoses[:5]
    expect(page.locator("#diagnoses .name")).to_have_text([each.disease for each in top])
    expect(page.locator("#diagnoses .figure").first).to_have_text(f"{top[0].probability:.1%}")
    expect(page.locator("#set .chip")).to_have_text(prediction.conformal_set)


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_consultation(browser, server, model, screen):
    said = {"extras": {"age": "70"}}
    with visit(browser, server, screen) as page:
        expect(page.get_by_role("banner")).to_contain_text("not a medical device")
        page.get_by_label("age", exact=True).fill("70")
        diagnose(page, DIALOGUE)
        expect_answer(page, first := model.predict(DIALOGUE, **said))
        expect(page.locator("#marked .present")).to_have_text(["cough", "high temperature"])
        expect(page.locator("#marked .uncertain")).to_have_text("sore throat")
        expect(page.locator("#marked .absent")).to_have_text("headache")
        expect(page.locator("#marked .cut")).to_have_text(DIALOGUE.splitlines()[-1])
        expect(page.locator("#reasons .name").first).to_contain_text(first.reasons_for[0].symptom)
        similar = [patient.disease for patient in first.similar_patients[:5]]
        expect(page.locator("#similar .neighbour")).to_have_text(similar)
        widths = [bar.bounding_box()["width"] for bar in page.locator(".track span").all()]
        odds = first.diagnoses[1].probability / first.diagnoses[0].probability
        assert widths[1] / widths[0] == pytest.approx(odds, abs=0.02)
        look(page, screen)

        page.get_by_role("radiogroup", name="headache").get_by_label("present").check()
        button(page, "Remove cough").click()
        page.get_by_label("Add a symptom").fill("NAUS")
        page.get_by_role("option", name="nausea").click()
        said |= {"corrections": {"headache": "present", "cough": None}, "symptoms": ["nausea"]}
        expect_answer(page, corrected := model.predict(DIALOGUE, **said))
        expect(page.locator("#marked .present")).to_have_text(["high temperature", "headache"])

        interview = model.ask(DIALOGUE, **said)
        for word in ("Skip", "No", "Yes"):
            expect(page.locator("#question")).to_have_text(f"{interview.question}?")
            button(page, word).click()
            interview.answer(word.lower())
        skipped, denied, affirmed = interview.answers
        stated = {"nausea": "present", denied: "absent", affirmed: "present"}
        expect_answer(page, model.predict(DIALOGUE, **said | {"symptoms": stated}))
        expect(page.locator("#so-far")).to_contain_text(f"{interview.diagnoses[0].probability:.1%}")
        look(page, f"{screen}-corrected")
        for symptom in (affirmed, denied, skipped):
            button(page, f"Undo {symptom}").click()
            expect(page.locator("#question")).to_have_text(f"{symptom}?")
        expect_answer(page, corrected)

        button(page, "Model card").click()
        expect(page.get_by_role("dialog")).to_contain_text("training patients")
        button(page, "Close").click()
        button(page, "New patient").click()
        expect(page.locator("#diagnoses-panel")).to_be_hidden()
        expect(page.locator("#findings li")).to_have_count(0)


def test_by_keyboard_alone(browser, server, model):
    def tab_to(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.id || document.activeElement.value") == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    with visit(browser, server) as page:
        expect(page.locator("#text")).to_be_focused()
        page.keyboard.type(text := "A cough and a fever")
        page.keyboard.press("Control+Enter")
        expect_answer(page, model.predict(text))
        tab_to("present fever")
        for status in ("absent", "uncertain"):  # The focus outlasts each redrawing.
            page.keyboard.press("ArrowRight")
            expect_answer(page, model.predict(text, corrections={"fever": status}))
        tab_to("search")
        page.keyboard.type("head")
        page.keyboard.press("Enter")
        said = {"corrections": {"fever": "uncertain"}, "symptoms": "headache"}
        expect_answer(page, model.predict(text, **said))
        tab_to("skip")
        page.keyboard.press("Space")
        expect(page.locator("#answers li")).to_have_count(1)
        tab_to(f"undo {model.ask(text, **said).question}")
        page.keyboard.press("Enter")
        expect(page.locator("#question")).to_be_focused()


@pytest.mark.parametrize("screen", SCREENS)
def test_a_declined_or_unfamiliar_patient_is_said_so_first(browser, server, screen):
    strange = "I have a rash, blurred vision, joint pain, tinnitus and a cough."
    with visit(browser, server, screen) as page:
        for text, words in (("No fever.", "No diagnosis."), (strange, "Unfamiliar:")):
            diagnose(page, text)
            first = page.locator("#work > :visible").first
            expect(first).to_contain_text(words)
            expect(first).to_be_in_viewport()
            expect(page.locator("#set .chip")).to_have_count(0)
        look(page, f"{screen}-unfamiliar")


def test_one_patient_s_answers_never_pass_to_the_next(browser, server, model):
    with visit(browser, server) as page:
        diagnose(page, "A cough and a fever.")
        button(page, "Remove fever").click()
        diagnose(page, longer := "A cough and a fever. A headache.")
        expect_answer(page, model.predict(longer, corrections={"fever": None}))
        button(page, "Yes").click()
        page.locator("#text").fill("A fever and nausea.")
        expect(page.get_by_text("The text has changed.")).to_be_visible()
        button(page, "Diagnose").click()
        expect_answer(page, model.predict("A fever and nausea."))


def test_a_slow_answer_does_not_replace_a_later_one(browser, server, model):
    with visit(browser, server) as page:
        expect(page.locator("#replies")).to_be_visible()
        held = []
        page.route("**/predict", lambda route: held.append(route), times=1)
        with page.expect_request("**/predict"):
            diagnose(page, "A cough.")
        diagnose(page, "Nausea.")
        expect_answer(page, model.predict("Nausea."))
        with page.expect_request_finished():
            held[0].continue_()
        page.evaluate("new Promise(requestAnimationFrame)")
        expect_answer(page, model.predict("Nausea."))


def test_a_token_is_asked_for_and_a_lost_server_clears_the_answer(browser, tmp_path):
    token = "0123456789abcdef"
    with (
        Server(tmp_path, STORED / "format_3", SPKGDIAG_TOKEN=token) as server,
        visit(browser, server) as page,
    ):
        for typed, next_step in (("wrong", "That is not the token."), (token, "Diagnose")):
            page.get_by_label("This server's token").fill(typed)
            button(page, "Open").click()
            expect(page.get_by_text(next_step, exact=True)).to_be_visible()
        diagnose(page, "A cough and a fever.")
        expect(page.locator("#diagnoses .name").first).to_have_text("Flu")
        server.stop()
        button(page, "Remove Fever").click()
        expect(page.get_by_role("alert")).to_contain_text("The server did not answer.")
        expect(page.locator("#diagnoses-panel")).to_be_hidden()


def test_names_in_any_script_and_markup_stay_text(browser, tmp_path):
    image, script = "<img src=x onerror=alert(1)>", "</li><script>alert(1)</script>"
    diseases = {
        "支气管炎": ["咳嗽", "发热"],
        "Đau nửa đầu": ["đau đầu", "buồn nôn"],
        image: [script, "__proto__"],
    }
    rows = [
        {
            "id": f"{n}{name}",
            "label": name,
            "training": True,
            "findings": [*map(finding, own[n % 2 :])],
        }
        for name, own in diseases.items()
        for n in range(20)
    ]
    save_model(tmp_path / "model", build(record_table(rows)), ABOUT | {"dataset": image})
    with Server(tmp_path, "model") as server, visit(browser, server, "phone") as page:
        diagnose(page, text := "😀 我咳嗽，没有发烧。Tôi bị buồn nôn. <svg onload=alert(1)>")
        expect(page.locator("#marked")).to_have_text(text)
        expect(page.locator("#marked mark")).to_have_text(["咳嗽", "发烧", "buồn nôn"])
        for typed in ("dau dau", "script", "proto"):
            page.get_by_label("Add a symptom").fill(typed)
            page.keyboard.press("Enter")
        added = ["đau đầu", script, "__proto__"]
        expect(page.locator("#findings bdi")).to_have_text(["咳嗽", "发热", "buồn nôn", *added])
        expected = spkgdiag.load(tmp_path / "model").predict(text, symptoms=added)
        expect_answer(page, expected)
        look(page, "phone-scripts")
        button(page, "Model card").click()
        expect(page.get_by_role("dialog")).to_contain_text(image)
        assert page.locator("body :is(img, script, svg[onload])").count() == 0
