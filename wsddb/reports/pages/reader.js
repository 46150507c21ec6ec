"use strict";
// The card that tells a word's senses, in the report and in the served reader.
// A word's element has its note, as in reports/passages.py, in data-note.

// Users' text only ever goes in through textContent and text nodes.
function element(tag, content, className = "") {
  return Object.assign(document.createElement(tag), { textContent: content, className });
}

function cardLines([mark, confidence, reason, ranking], glossary) {
  const decided = { corrected: "corrected", taught: "by rule, or learned" }[mark];
  if (!ranking.length) return [element("p", `No sense: ${reason}${decided ? ` (${decided})` : ""}`)];
  return ranking.map(([id, score], rank) => {
    const [name, gloss] = glossary[id];
    const sure = !rank && confidence !== null ? `, ${Math.round(100 * confidence)}% confident` : "";
    const why = (!rank && decided) || `score ${Number(score.toPrecision(2))}${sure}`;
    const line = element("p", ` (${why}): ${gloss}`);
    line.prepend(element("b", name));
    return line;
  });
}

// `glossary` gives each sense's name and gloss by its id.
function showCards(text, glossary) {
  const card = document.body.appendChild(Object.assign(element("aside", ""), { id: "card", role: "tooltip" }));
  const hide = () => (card.hidden = true);
  let described, pointedAt;
  function show({ target }) {
    if (!target.dataset.note) return hide();
    described = target;
    target.setAttribute("aria-describedby", "card");
    card.replaceChildren(...cardLines(JSON.parse(target.dataset.note), glossary()));
    card.hidden = false;
    const box = target.getBoundingClientRect();
    const fitsBelow = box.bottom + card.offsetHeight + 6 < innerHeight;
    card.style.left = Math.max(0, Math.min(box.left, innerWidth - card.offsetWidth - 20)) + "px";
    card.style.top = scrollY + (fitsBelow ? box.bottom + 6 : box.top - card.offsetHeight - 6) + "px";
  }
  // Browsers also send mouseover and mouseleave when Tab scrolls the text under a resting pointer,
  // and that must not take the card from the word that has the focus.
  text.addEventListener("mousemove", (event) => {
    if (event.target !== pointedAt) show(event);
    pointedAt = event.target;
  });
  text.addEventListener("mouseleave", () => {
    pointedAt = null;
    if (!described?.matches(":focus-visible")) hide();
  });
  text.addEventListener("focusin", show);
  text.addEventListener("focusout", hide);
  // A link opens more than the card. On any other word, a tap is a touch screen's only hover.
  text.addEventListener("click", ({ target }) => target.href && hide());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  hide();
}

// As a dictionary marks it: "bank.n.02" is 2.
function numberSenses(text, glossary) {
  for (const word of text.querySelectorAll("[data-note]")) {
    const [best] = JSON.parse(word.dataset.note).at(-1);
    if (best) word.dataset.number = glossary[best[0]][0].replace(/.*\.0?/, "");
  }
}
