// The model card. Its Markdown has only headings, lists, commands and paragraphs.

import { $, element, fill } from "./dom.js";

export function offerCard(markdown) {
  fill("card-text", markdown.trim().split("\n\n").map(block));
  $("open-card").hidden = false;
  $("open-card").onclick = () => $("card").showModal();
  $("close-card").onclick = () => $("card").close();
}

function block(source) {
  const heading = source.match(/^(#+) (.*)/s);
  if (heading) return element(heading[1] === "#" ? "h2" : "h3", {}, heading[2]);
  if (source.startsWith("    ")) return null; // The reader has no terminal.
  const text = source.replace(/\*\*|`/g, "");
  if (!text.startsWith("- ")) return element("p", {}, text);
  return element("ul", {}, ...text.slice(2).split("\n- ").map((item) => element("li", {}, item)));
}
