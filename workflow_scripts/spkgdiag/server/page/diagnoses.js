// What /predict answered: its cautions, the ranking, the set and the reasons.

import { $, element, fill, named, percent, say } from "./dom.js";
import { showSimilar } from "./similar.js";

const [SHOWN, SHOWN_ON_REQUEST, SHOWN_IN_SET] = [5, 30, 10];
const UNFAMILIAR =
  "Unfamiliar: this patient is unlike those in training, and may have a disease that the model " +
  "does not know. Do not trust the probabilities below.";
const BEFORE_SYMPTOM = { present: "", absent: "no ", uncertain: "perhaps " };

/** Null clears it. */
export function showPrediction(prediction) {
  const [likeliest] = prediction?.diagnoses ?? [];
  const declined = prediction?.declined && `No diagnosis. ${prediction.declined}`;
  const unfamiliar = prediction?.unfamiliar && UNFAMILIAR;
  say("caution", declined ? [declined, ...prediction.notes].join(" ") : unfamiliar);
  const top = likeliest && `${likeliest.disease}, ${percent(likeliest.probability)}`;
  say("summary", declined ? "No diagnosis" : top && `${unfamiliar ? "Unfamiliar patient. " : ""}${top}`);
  $("diagnoses-panel").hidden = $("reasons-panel").hidden = !likeliest;
  showSimilar(prediction?.similar_patients ?? []);
  if (!likeliest) {
    for (const id of ["diagnoses", "set", "notes", "reasons"]) fill(id, []);
    return;
  }
  showRanking(prediction, $("more").ariaExpanded === "true");
  fill("set", conformalSet(prediction));
  fill("notes", prediction.notes.map((note) => element("li", {}, note)));
  fill("reasons", [
    ...reasons("For", prediction.reasons_for, likeliest),
    ...reasons("Against", prediction.reasons_against, likeliest),
  ]);
}

function showRanking(prediction, isLong) {
  const { diagnoses, conformal_set: set } = prediction;
  const count = isLong ? SHOWN_ON_REQUEST : SHOWN;
  // A disease may often come with the main one, yet seldom be it.
  const beside = diagnoses.toSorted((a, b) => (b.among ?? 0) - (a.among ?? 0)).slice(0, count);
  const shown = diagnoses.filter((each, rank) => rank < count || beside.includes(each));
  fill("diagnoses", shown.map((each) => bar(each, set.includes(each.disease))));
  say("more", diagnoses.length > SHOWN && (isLong ? "Show fewer" : "Show more"));
  $("more").ariaExpanded = String(isLong);
  $("more").onclick = () => showRanking(prediction, !isLong);
}

function bar({ disease, probability, among }, isInSet) {
  const filled = element("span", { className: isInSet ? "in-set" : "" });
  filled.style.width = `${100 * probability}%`;
  const also = among !== undefined && element("small", {}, `${percent(among)} as any diagnosis`);
  return element(
    "li",
    {},
    element("span", { className: "name" }, named(disease), also),
    element("span", { className: "track" }, filled),
    element("span", { className: "figure" }, percent(probability)),
  );
}

function conformalSet({ conformal_set: set, coverage }) {
  if (!set.length) return [];
  const share = `${Math.round(100 * coverage)}%`;
  const chips = set.map((disease) => element("span", { className: "chip" }, named(disease)));
  const rest = chips.splice(SHOWN_IN_SET);
  const meaning = `Such sets hold the main diagnosis of ${share} of patients like those in training.`;
  return [
    element("p", {}, element("strong", {}, `${share} set`), ...chips),
    rest.length && element("details", {}, element("summary", {}, `and ${rest.length} more`), ...rest),
    element("p", { className: "aside" }, meaning),
  ];
}

function reasons(side, all, { disease, probability }) {
  const telling = all.filter((each) => percent(each.probability_without) !== percent(probability));
  const rows = telling.slice(0, SHOWN).map(({ symptom, status, probability_without: without }) =>
    element(
      "li",
      {},
      element("span", { className: "name" }, BEFORE_SYMPTOM[status], named(symptom)),
      element("span", { className: "figure" }, `${percent(without)} without it`),
    ),
  );
  return [
    element("h3", {}, `${side} `, named(disease)),
    rows.length ? element("ul", {}, ...rows) : element("p", { className: "aside" }, "No finding."),
  ];
}
