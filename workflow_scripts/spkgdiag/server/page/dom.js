// Every string reaches the page as a text node or an attribute's value, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Replaces an element's children. The focus stays on the control with the same id. */
export function fill(id, children, fallback) {
  const focused = $(id).contains(document.activeElement) && document.activeElement.id;
  const all = new DocumentFragment();
  for (const child of children) if (child) all.append(child);
  $(id).replaceChildren(all);
  if (focused) ($(focused) ?? $(fallback))?.focus({ preventScroll: true });
}

/** Sets an element's text, and hides it if there is none. */
export function say(id, text) {
  if ($(id).textContent !== (text || "")) $(id).textContent = text || "";
  $(id).hidden = !text;
}

/** A name from the data. Its language picks the Chinese forms of characters that Japanese shares. */
export function named(name) {
  return element("bdi", /\p{Script=Han}/u.test(name) ? { lang: "zh" } : {}, name);
}

export function percent(probability) {
  if (probability < 0.001) return "<0.1%";
  return probability > 0.999 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}
