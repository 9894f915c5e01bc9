// The searchable list of symptoms.

import { $, element, fill, named } from "./dom.js";

const MOST_SHOWN = 50;

/** So that "dau dau" finds "đau đầu". */
function folded(text) {
  return text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("đ", "d");
}

export function offerSymptoms(symptoms, add) {
  const [box, all] = [$("search"), symptoms.map((name) => ({ name, key: folded(name) }))];
  let [matches, active] = [[], 0];

  function open() {
    const typed = folded(box.value).trim();
    const words = typed.split(/\s+/);
    const rank = ({ key }) => (key === typed ? 0 : key.startsWith(typed) ? 1 : 2);
    const fitting = all.filter(({ key }) => words.every((word) => key.includes(word)));
    show(fitting.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN), 0);
    if (!fitting.length) $("no-match").textContent = "The model knows no symptom by that name.";
  }

  function show(shown, at) {
    [matches, active] = [shown, at];
    fill("matches", matches.map(option));
    $("matches").hidden = !matches.length;
    $("no-match").textContent = "";
    box.ariaExpanded = String(matches.length > 0);
    box.setAttribute("aria-activedescendant", matches.length ? `match-${active}` : "");
    $(`match-${active}`)?.scrollIntoView({ block: "nearest" });
  }

  function option({ name }, at) {
    const properties = { role: "option", id: `match-${at}`, ariaSelected: String(at === active) };
    return element("li", { ...properties, onclick: () => choose(name) }, named(name));
  }

  function choose(name) {
    box.value = "";
    show([], 0);
    add(name);
  }

  box.oninput = box.onclick = open;
  box.onblur = () => show([], 0);
  $("matches").onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
  box.onkeydown = (event) => {
    if (event.isComposing) return; // These keys are choosing a Chinese character.
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !matches.length) open();
    else if (step) show(matches, (active + step + matches.length) % matches.length);
    else if (event.key === "Enter" && matches.length) choose(matches[active].name);
    else if (event.key === "Escape") show([], 0);
    else return;
    event.preventDefault();
  };
}
