const byId = (id) => document.getElementById(id);
const glossary = JSON.parse(byId("glossary").textContent);
const pages = [...document.querySelectorAll("script.page")];
const [text, menu] = ["text", "page"].map(byId);

function node(piece) {
  if (typeof piece === "string") return piece.replace(/\r\n?/g, "\n");
  if ("heading" in piece) return element("h2", piece.heading);
  const [spelling, note] = piece;
  const word = element("span", spelling, "word " + note[0]);
  word.tabIndex = 0;
  word.dataset.note = JSON.stringify(note);
  return word;
}

function showPage(number) {
  menu.selectedIndex = number;
  text.replaceChildren(...JSON.parse(pages[number]?.textContent ?? "[]").map(node));
  numberSenses(text, glossary);
  byId("previous").disabled = number <= 0;
  byId("next").disabled = number >= pages.length - 1;
}

function turnTo(number) {
  showPage(number);
  text.scrollIntoView();
}

for (const page of pages) menu.add(new Option(page.dataset.title));
menu.onchange = () => turnTo(menu.selectedIndex);
byId("previous").onclick = () => turnTo(menu.selectedIndex - 1);
byId("next").onclick = () => turnTo(menu.selectedIndex + 1);
showCards(text, () => glossary);
showPage(0);
