// A field for each of the model's extra inputs.

import { element, fill, named } from "./dom.js";

/** Gives a function that reads them. */
export function offerExtras(extras) {
  const fields = new Map(extras.map((extra) => [extra.name, field(extra)]));
  fill("extras", [...fields].map(([name, input]) => element("label", {}, named(name), input)));
  const typed = () => [...fields].map(([name, input]) => [name, input.value.trim()]);
  return () => Object.fromEntries(typed().filter(([, value]) => value));
}

function field({ values, range }) {
  if (!range) return element("select", {}, ...["", ...values].map((value) => new Option(value, value)));
  // Not a number's field, which would drop "36,6" without a word.
  const placeholder = `${range.least} to ${range.most} ${range.unit}`.trim();
  return element("input", { inputMode: range.least < 0 ? "text" : "decimal", placeholder });
}
