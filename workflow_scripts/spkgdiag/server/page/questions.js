// What /ask answered, and the answers so far.

import { $, element, fill, named, percent, say } from "./dom.js";

/** `answer` takes a symptom and yes, no or skip, or nothing to undo it. */
export function showInterview({ question, diagnoses: [likeliest] }, answers, answer) {
  fill("question", question ? [named(question), "?"] : ["The model has no further question."]);
  if (!question && $("replies").contains(document.activeElement)) $("question").focus();
  $("replies").hidden = !question;
  for (const button of $("replies").children) button.onclick = () => answer(question, button.value);
  const soFar = likeliest && `${likeliest.disease}, ${percent(likeliest.probability)}`;
  say("so-far", answers.size && soFar && `Likeliest, allowing for what is still unasked: ${soFar}.`);
  fill("answers", [...answers].reverse().map((given) => row(...given, answer)), "question");
}

function row(symptom, word, answer) {
  const undo = { type: "button", className: "link", id: `undo ${symptom}`, ariaLabel: `Undo ${symptom}` };
  return element(
    "li",
    {},
    element("span", { className: "name" }, named(symptom), "? ", element("strong", {}, word)),
    element("button", { ...undo, onclick: () => answer(symptom) }, "Undo"),
  );
}
