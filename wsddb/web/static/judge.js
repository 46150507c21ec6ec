"use strict";
// The panel beside a concordance or a document, and correcting by key.
const [words, panel] = [find("#words"), find("#panel")];
const hint = [...panel.children];
const ITEMS = "tr[data-decided], a[data-note]";
const LINGER = 150; // milliseconds
let current = null;
let shown = Promise.resolve(); // the panel of the current word
let actions = Promise.resolve();
let failures = 0;

// Keys may come faster than answers, and each must act on the word that the one before it left.
// So after a failure, those that were waiting are dropped.
function inTurn(action) {
  const before = failures;
  actions = actions
    .then(() => before === failures && action())
    .catch((error) => {
      failures += 1;
      say(describe(error), true);
    });
}

const describe = (error) => (error instanceof TypeError ? LOST : error.message);

async function ask(address, options = {}) {
  const response = await fetch(address, { ...options, headers: { Accept: "application/json" } });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({ message: "Reload this page, and try again." }));
  throw new Error(message);
}

const parsed = async (address) => new DOMParser().parseFromString(await (await ask(address)).text(), "text/html");

function take(item) {
  current?.classList.remove("current");
  current = item;
  if (!item) return panel.replaceChildren(...hint);
  item.classList.add("current");
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
  if (text) find("#card").hidden = true; // the panel says more
  if (find(".hint", panel)) panel.replaceChildren(element("h2", "Looking it up…"));
  panel.ariaBusy = "true";
  shown = parsed(`${item.href ?? find(".sense a", item).href}&part=1`)
    .then((page) => page.body.children, (error) => [element("p", describe(error), "problem")])
    .then((parts) => {
      if (item !== current) return;
      panel.replaceChildren(...parts);
      panel.ariaBusy = "false";
      find(".close", panel)?.removeAttribute("hidden");
      setTimeout(giveReason, LINGER, find("[data-reason]", panel));
    });
}

// The server must analyse the text again for this, which a word that is only passed over is spared.
async function giveReason(place) {
  if (!place?.isConnected) return;
  const answer = ask(place.dataset.reason).then((response) => response.json());
  place.textContent = await answer.then(({ message }) => message, describe);
}

function neighbour(step) {
  const items = findAll(ITEMS, words);
  return (current ? items[items.indexOf(current) + step] : find("#here") ?? items[0]) ?? current;
}

// The lines stay where they are, so that none slips away under the reader's eye.
function mark(box, sense) {
  const [row, place] = [box.closest("tr"), JSON.parse(box.value)];
  if (sense !== "ok") {
    Object.assign(find(".sense a", row), { textContent: sense, title: "" });
    box.value = JSON.stringify(place.with(4, sense));
  }
  find(".sure", row).textContent = "✓";
  row.dataset.decided = "correction";
  box.checked = false;
}

async function refresh() {
  if (!find("[data-live]")) return;
  const page = await parsed(location.href);
  for (const old of findAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    old.replaceChildren(...fresh.childNodes);
    Object.assign(old.dataset, fresh.dataset);
  }
  if (text) numberSenses(text, glossary());
}

async function correct(sense, form) {
  const selected = findAll("[name=line]:checked", words);
  const own = form.id === "lines" ? null : find("[name=line]", current);
  const boxes = selected.length || !own ? selected : [own];
  const body = new URLSearchParams({ sense, form_token: form.elements.form_token.value });
  for (const each of text ? [form.elements.line] : boxes) body.append("line", each.value);
  const { message } = await (await ask(form.action, { method: "POST", body })).json();
  say(message);
  for (const box of boxes) mark(box, sense);
  if (text) {
    await refresh();
    take(document.getElementById(current.id));
  } else {
    find("#all").checked = false;
    if (current) take(selected.length ? current : neighbour(1));
    await refresh();
  }
}

async function press(key) {
  await shown;
  const button = find(`[data-key="${key}"]`, panel);
  if (button) await correct(button.value, button.form);
}

const KEYS = {
  j: () => take(neighbour(1)),
  k: () => take(neighbour(-1)),
  x: () => current && find("[name=line]", current)?.click(),
  Escape: () => take(null),
};
for (const key of "0123456789on") KEYS[key] = () => press(key);

document.addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  const inHand = event.target === current;
  const arrows = text ? { ArrowRight: "j", ArrowLeft: "k" } : { ArrowDown: "j", ArrowUp: "k" };
  const action = KEYS[(inHand && arrows[event.key]) || event.key];
  if (inHand && !text && event.key === "Enter") return find(".source a", current).click();
  if (!action) return;
  event.preventDefault();
  inTurn(action);
});

words.addEventListener("click", (event) => {
  const item = event.target.closest(ITEMS);
  if (!item || event.target.closest(".source a") || event.ctrlKey || event.metaKey) return;
  if (event.target.closest("a")) event.preventDefault();
  if (item !== current && (event.target.name !== "line" || !current)) inTurn(() => take(item));
});
panel.addEventListener("click", ({ target }) => target.matches(".close") && take(null));

for (const part of [words, panel]) {
  part.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    event.preventDefault();
    const sense = event.submitter?.value || form.elements.sense.value;
    inTurn(() => correct(sense, form));
  });
}

const all = find("#all");
if (all) {
  all.hidden = false;
  all.onchange = () => findAll("[name=line]", words).forEach((box) => (box.checked = all.checked));
}

const text = find("#text");
const glossary = () => JSON.parse(text.dataset.glossary);
if (text) {
  numberSenses(text, glossary());
  showCards(text, glossary);
  find("#here")?.scrollIntoView({ block: "center" });
}
