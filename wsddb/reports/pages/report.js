"use strict";
const byId = (id) => document.getElementById(id);
const glossary = JSON.parse(byId("glossary").textContent);
const pages = [...document.querySelectorAll("script.page")];
const [text, card, menu] = ["text", "card", "page"].map(byId);
const described = new WeakMap();

// Users' text only ever goes in through textContent and text nodes.
function element(tag, content, className = "") {
  return Object.assign(document.createElement(tag), { textContent: content, className });
}

// A method without confidences is in doubt where its two best scores are equal.
function doubt([, confidence, , ranking]) {
  if (!ranking.length) return "none";
  if (confidence === null) return ranking[1]?.[1] === ranking[0][1] ? "doubtful" : "";
  return confidence < 0.4 ? "doubtful" : confidence < 0.7 ? "unsure" : "";
}

function node(piece) {
  if (typeof piece === "string") return piece.replace(/\r\n?/g, "\n");
  if ("heading" in piece) return element("h2", piece.heading);
  const word = element("span", piece[0], "word " + doubt(piece));
  word.tabIndex = 0;
  word.setAttribute("aria-describedby", "card");
  described.set(word, piece);
  return word;
}

function showPage(number) {
  menu.selectedIndex = number;
  text.replaceChildren(...JSON.parse(pages[number]?.textContent ?? "[]").map(node));
  byId("previous").disabled = number <= 0;
  byId("next").disabled = number >= pages.length - 1;
  card.hidden = true;
}

function showCard({ target }) {
  card.hidden = !described.has(target);
  if (card.hidden) return;
  const [, confidence, reason, ranking] = described.get(target);
  const lines = ranking.map(([id, score], rank) => {
    const [name, gloss] = glossary[id];
    const sure = !rank && confidence !== null ? `, ${Math.round(100 * confidence)}% confident` : "";
    const line = element("p", ` (score ${Number(score.toPrecision(2))}${sure}): ${gloss}`);
    line.prepend(element("b", name));
    return line;
  });
  card.replaceChildren(...(lines.length ? lines : [element("p", "No sense: " + reason)]));
  const box = target.getBoundingClientRect();
  const fitsBelow = box.bottom + card.offsetHeight + 6 < innerHeight;
  card.style.left = Math.max(0, Math.min(box.left, innerWidth - card.offsetWidth - 20)) + "px";
  card.style.top = scrollY + (fitsBelow ? box.bottom + 6 : box.top - card.offsetHeight - 6) + "px";
}

function turnTo(number) {
  showPage(number);
  text.scrollIntoView();
}

for (const page of pages) menu.add(new Option(page.dataset.title));
menu.onchange = () => turnTo(menu.selectedIndex);
byId("previous").onclick = () => turnTo(menu.selectedIndex - 1);
byId("next").onclick = () => turnTo(menu.selectedIndex + 1);
for (const event of ["mouseover", "focusin"]) text.addEventListener(event, showCard);
for (const event of ["mouseleave", "focusout"]) text.addEventListener(event, () => (card.hidden = true));
document.addEventListener("keydown", ({ key }) => key === "Escape" && (card.hidden = true));
showPage(0);
