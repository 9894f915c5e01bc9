// The patient, the symptoms in common and the most similar patients, as three linked columns.

import { $, element, fill, named } from "./dom.js";

const [MOST_PATIENTS, MOST_SYMPTOMS] = [5, 7];
const SVG = "http://www.w3.org/2000/svg";

export function showSimilar(similar) {
  const patients = similar.slice(0, MOST_PATIENTS);
  const shares = patients.map(({ shared_symptoms: own }) => (own.length ? own : ["some wording"]));
  const uses = (symptom) => shares.filter((own) => own.includes(symptom)).length;
  const all = [...new Set(shares.flat())].sort((a, b) => uses(b) - uses(a));
  const symptoms = all.length > MOST_SYMPTOMS ? all.slice(0, MOST_SYMPTOMS - 1) : all;
  if (symptoms !== all) symptoms.push(`${all.length - symptoms.length} more`);
  const row = (symptom) => Math.min(all.indexOf(symptom), symptoms.length - 1);
  const links = shares.flatMap((own, patient) => own.map((symptom) => [row(symptom), patient]));

  $("similar-panel").hidden = !patients.length;
  $("similar").ariaLabel = patients
    .map(({ disease }, at) => `${disease}, sharing ${shares[at].join(", ")}.`)
    .join(" ");
  fill("similar", [
    column("patient", ["This patient"]),
    lines(symptoms.map((_, at) => [0, at]), 1, symptoms.length),
    column("symptom", symptoms),
    lines(links, symptoms.length, patients.length),
    column("neighbour", patients.map(({ disease }) => disease)),
  ]);
}

function column(kind, names) {
  const nodes = names.map((name) => element("span", { className: kind }, named(name)));
  return element("div", {}, ...nodes);
}

/** A column's rows are equally high, so each one's middle is a known share of the height. */
function lines(links, rowsLeft, rowsRight) {
  const [drawing, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  const curves = links.map(([left, right]) => {
    const [from, to] = [(left + 0.5) / rowsLeft, (right + 0.5) / rowsRight];
    return `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`;
  });
  path.setAttribute("d", curves.join(""));
  drawing.setAttribute("viewBox", "0 0 1 1");
  drawing.setAttribute("preserveAspectRatio", "none");
  drawing.append(path);
  return element("div", { className: "lines" }, drawing);
}
