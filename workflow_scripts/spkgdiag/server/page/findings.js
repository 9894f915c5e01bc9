// The marked text, and the list in which findings are corrected.

import { $, element, fill, named } from "./dom.js";

const STATUSES = ["present", "absent", "uncertain"];

export function showFindings(patient, set) {
  $("read").hidden = !patient.text.trim();
  $("marked").lang = /\p{Script=Han}/u.test(patient.text) ? "zh" : "";
  fill("marked", patient.pieces.map((piece) => marked(piece, patient)));
  const symptoms = [...patient.found.keys(), ...patient.added.keys()];
  fill("findings", symptoms.map((symptom) => row(symptom, patient, set)), "search");
}

function marked({ text, cut, symptoms }, patient) {
  const standing = symptoms.filter((symptom) => patient.status(symptom));
  if (standing.length) {
    const title = standing.map((symptom) => `${symptom}: ${patient.status(symptom)}`).join(", ");
    return element("mark", { className: patient.status(standing[0]), title }, text);
  }
  return cut ? element("span", { className: "cut", title: "Cut as a verdict" }, text) : text;
}

function row(symptom, patient, set) {
  const [status, found] = [patient.status(symptom), patient.found.get(symptom)];
  const name = element("span", { className: "name" }, named(symptom));
  if (found && !found.read_as) {
    const hint = found.did_you_mean ? ` Did you mean “${found.did_you_mean}”?` : "";
    name.append(element("small", {}, `The model does not know it, and leaves it out.${hint}`));
  }
  const [word, next] = status ? ["Remove", null] : ["Restore", found.status];
  const toggle = element(
    "button",
    { type: "button", className: "link", id: `remove ${symptom}`, ariaLabel: `${word} ${symptom}` },
    word,
  );
  toggle.onclick = () => set(symptom, next);
  const choices = status && statusChoices(symptom, status, set);
  return element("li", { className: status ? "" : "removed" }, name, choices, toggle);
}

function statusChoices(symptom, current, set) {
  const choices = STATUSES.map((status) => {
    const radio = element("input", { type: "radio", name: symptom, id: `${status} ${symptom}` });
    Object.assign(radio, { checked: status === current, onchange: () => set(symptom, status) });
    return element("label", { className: status }, radio, status);
  });
  return element("span", { className: "choices", role: "radiogroup", ariaLabel: symptom }, ...choices);
}
