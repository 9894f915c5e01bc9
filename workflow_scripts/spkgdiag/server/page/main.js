// Ties the parts together: each change to the patient is sent, and the answer is shown.

import { call, useToken } from "./api.js";
import { offerCard } from "./card.js";
import { showPrediction } from "./diagnoses.js";
import { $, say } from "./dom.js";
import { offerExtras } from "./extras.js";
import { showFindings } from "./findings.js";
import { Patient } from "./patient.js";
import { showInterview } from "./questions.js";
import { offerSymptoms } from "./search.js";

let patient = new Patient();
let readExtras;
/** Counts the changes, so that a slow answer never replaces a later one. */
let changes = 0;

async function open() {
  let model;
  try {
    model = await call("model");
  } catch (error) {
    const isFirstTry = error.status === 401 && $("sign-in").hidden;
    say("error", !isFirstTry && (error.status === 401 ? "That is not the token." : error.message));
    $("sign-in").hidden = error.status !== 401;
    return $("token").focus();
  }
  $("sign-in").hidden = true;
  $("patient").hidden = $("work").hidden = false;
  $("name").textContent = model.name;
  const sent = model.sends_text ? " Its text is sent to the chat model that the server names." : "";
  $("privacy").textContent = `The server stores nothing of the patient.${sent}`;
  readExtras = offerExtras(model.extras);
  offerSymptoms(model.symptoms, (symptom) => setStatus(symptom, "present"));
  offerCard(model.card);
  $("text").focus();
  await update();
}

/** Reads the text if it is new, and shows what the model now says. */
async function update() {
  const [change, text, extras] = [++changes, $("text").value, readExtras()];
  $("work").ariaBusy = "true";
  try {
    if (text !== patient.text) {
      const reading = await call("read", { text });
      if (change !== changes) return;
      patient.read(text, reading);
    }
    showFindings(patient, setStatus);
    const record = patient.record(extras);
    const [prediction, interview] = await Promise.all([
      call("predict", record),
      call("ask", patient.interview(extras)),
    ]);
    if (change !== changes) return;
    const isBlank = !text.trim() && !Object.keys({ ...record.symptoms, ...extras }).length;
    showPrediction(isBlank ? null : prediction);
    showInterview(interview, patient.answers, answer);
    finish("");
  } catch (error) {
    if (change !== changes) return;
    showPrediction(null); // It would be of the patient as they stood before.
    finish(error.message);
  }
}

function finish(error) {
  say("error", error);
  $("question-panel").hidden = Boolean(error);
  $("work").ariaBusy = "false";
  showWhetherStale();
}

function showWhetherStale() {
  const isStale = Boolean(patient.text.trim()) && $("text").value !== patient.text;
  $("stale").hidden = !isStale;
  $("work").inert = isStale;
}

function setStatus(symptom, status) {
  patient.set(symptom, status);
  update();
}

function answer(symptom, word) {
  if (!word) patient.answers.delete(symptom);
  else if (!patient.status(symptom)) patient.answers.set(symptom, word);
  update();
}

$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  useToken($("token").value);
  open();
};
$("patient").onsubmit = async (event) => {
  event.preventDefault();
  await update();
  const first = ["error", "caution", "diagnoses-panel"].map($).find((part) => !part.hidden);
  first?.scrollIntoView({ block: "nearest" });
};
$("patient").onreset = () => {
  patient = new Patient();
  $("text").focus();
  setTimeout(update); // Once the fields are empty.
};
$("extras").onchange = update;
$("text").oninput = showWhetherStale;
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("patient").requestSubmit();
};
open();
