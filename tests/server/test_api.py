"""The API of a real server, over a stored model with extra inputs and several diagnoses."""

import json
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spkgdiag
from tests.command import spkgdiag as command
from tests.server.serving import JSON, STORED, Server

pytestmark = pytest.mark.xdist_group("server")

MODEL = STORED / "format_5"
PATIENTS = [
    {"text": "Dizziness and thirst, but no fever", "extras": {"Pulse": 171, "sex": "F"}},
    {"text": "Patient: A rash.\nDoctor: It is eczema.", "extras": {"Pulse": 80, "sex": "M"}},
    {"text": "", "extras": {"Pulse": None, "sex": None}},
    {"text": "Nothing much", "extras": {"Pulse": None, "sex": None}},
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Whatever it was sent, it has printed nothing more and written no file."""
    with Server(folder := tmp_path_factory.mktemp("serving"), MODEL) as server:
        yield server
        assert (server.stop(), server.process.returncode) == ("", 0)
    assert not list(folder.iterdir())


def test_one_patient_s_answer_is_that_of_predict_json(server, tmp_path):
    given = "--text", PATIENTS[0]["text"], "--symptoms", "cough", "--extras", "Pulse=171", "sex=F"
    printed = command(tmp_path, "predict", MODEL, *given, "--json").stdout
    assert (
        server.send("/predict", PATIENTS[0] | {"symptoms": "cough"}).body == printed.encode()[:-1]
    )


def test_a_batch_s_answers_are_those_of_a_file(server, tmp_path):
    patients = [patient for patient in PATIENTS if patient["text"]]
    rows = (json.dumps({"text": each["text"], **each["extras"]}) for each in patients)
    (tmp_path / "new.jsonl").write_text("\n".join(rows))
    printed = command(
        tmp_path, "predict", MODEL, "new.jsonl", "--json", "--top", "2", "--no-reasons"
    )
    answers = server.send("/predict?top=2&reasons=false", patients).json
    assert answers == [json.loads(line) for line in printed.stdout.splitlines()]
    assert server.send("/predict", []).json == []


def test_ask_keeps_no_state_and_follows_the_interview(server):
    consultation, answers = spkgdiag.load(MODEL).ask(extras={"sex": "F"}), {}
    assert server.send("/ask", {}).json["declined"]
    while question := consultation.question:
        body = {"extras": {"sex": "F"}, "answers": answers}
        assert server.send("/ask", body).json["question"] == question
        server.send("/ask", {"text": "Another patient, with a cough"})
        answers[question] = "yes" if question == "rash" else "no"
        consultation.answer(answers[question])
    last = server.send("/ask", body).json
    assert (last["question"], last["diagnoses"]) == (
        None,
        msgspec.to_builtins(consultation.diagnoses),
    )
    assert last["diagnoses"][0]["disease"] in ("Eczema", "Psoriasis")


def test_the_model_is_described(server):
    model = server.send("/model").json
    assert model["symptoms"] == ["cough", "dizziness", "fever", "rash", "thirst"]
    assert model["extras"] == [
        {"name": "Pulse", "values": [], "range": {"least": 39.5, "most": 140.6, "unit": ""}},
        {"name": "sex", "values": ["f", "m"], "range": None},
    ]
    assert "all 131 training patients" in model["card"]


def test_requests_and_answers_fit_the_openapi_description(server):
    api = server.send("/openapi.json").json
    bodies = {
        "/predict": [PATIENTS[0], PATIENTS],
        "/ask": [{"text": "A cough", "answers": {"fever": "skip"}}],
        "/read": [{"text": PATIENTS[1]["text"]}],
    }

    def check(value, described):
        jsonschema.validate(value, described["content"]["application/json"]["schema"] | api)

    assert set(api["paths"]) == {*bodies, "/model", "/health"}
    for path, methods in api["paths"].items():
        (operation,) = methods.values()
        for body in bodies.get(path, [None]):
            check(server.send(path, body).json, operation["responses"]["200"])
            if body:
                check(body, operation["requestBody"])
        with pytest.raises(jsonschema.ValidationError):
            check({}, operation["responses"]["200"])


def test_clients_at_once_each_get_their_own_answer(server):
    patients = [{"symptoms": "dizziness", "extras": {"Pulse": 40 + 3 * n}} for n in range(32)]
    alone = [server.send("/predict", patient).body for patient in patients]
    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(lambda each: server.send("/predict", each).body, patients)) == alone
    assert len(set(alone)) == len(patients)


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/predict", b'{"text": "SECRET', 400, "not valid JSON"),
        ("/predict", b"", 400, "not valid JSON"),
        ("/predict", '{"text": "sốt 咳"}'.encode("utf-16"), 400, "not valid JSON"),
        ("/predict", '{"text": "fièvre"}'.encode("latin-1"), 400, "JSON in UTF-8"),
        ("/predict", b'{"text": "\\ud800 a"}', 400, "not valid JSON"),
        ("/predict", b"[" * 100_000, 422, "got `array`"),
        ("/predict", {}, 422, "text or symptoms"),
        ("/predict", {"txt": "SECRET"}, 422, "unknown field `txt`"),
        ("/predict", [{"text": "a"}, {"text": 1}], 422, "$[1].text"),
        ("/predict", {"symptoms": {"cough": "yes"}}, 422, "present, absent or uncertain"),
        ("/predict", {"text": "SECRET", "extras": {"puls": 1}}, 422, "Did you mean 'Pulse'?"),
        ("/predict", [{}] * 10_001, 413, "10,000 patients"),
        ("/predict?top=0", {"text": "a"}, 422, ">= 1"),
        ("/predict?text=SECRET", {"text": "a"}, 422, "unknown field `text`"),
        ("/ask", {"answers": {"cough": "maybe"}}, 422, "yes, no or skip"),
        ("/predict", None, 405, "another method"),
        ("/../model.json", None, 404, "nothing at this path"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_sentence(server, path, body, status, words):
    reply = server.send(path, body)
    assert (reply.status, reply.json["error"][-1] in ".?") == (status, True)
    assert words in reply.json["error"]


WORDS = st.sampled_from(["cough", "no rash", "Pulse", "sex", "absent", "yes", "1e999"]) | st.text()
VALUES = st.none() | st.booleans() | st.integers() | st.floats() | WORDS
NAMED = st.dictionaries(WORDS, VALUES, max_size=2)
FIELDS = {"text": WORDS, "symptoms": WORDS | st.lists(WORDS) | NAMED, "extras": NAMED}


@given(st.sampled_from(["/predict", "/ask"]), st.fixed_dictionaries({}, optional=FIELDS))
def test_no_input_is_the_server_s_fault(server, path, patient):
    assert server.send(path, patient).status in (200, 400, 422)


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(server):
    connection = server.connect()
    connection.request("POST", "/predict", None, JSON | {"Content-Length": "10000001"})
    assert connection.getresponse().status == 413
    connection = server.connect()
    connection.request("POST", "/predict", iter([b" " * 1_000_000] * 11), JSON)
    assert connection.getresponse().status == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example:1"}, 400),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
        ({"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"}, 403),
        ({"Content_Type": "text/plain"}, 415),
    ],
)
def test_other_names_and_other_sites_are_refused(server, headers, status):
    reply = server.send("/predict", PATIENTS[0], **headers)
    assert reply.status == status
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert reply.headers["Cache-Control"] == "no-store"


def test_a_link_from_another_site_opens_the_page_but_a_frame_does_not(server):
    for destination, status in (("document", 200), ("iframe", 403)):
        assert (
            server.send("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=destination).status
            == status
        )
