"use strict";
// What every page has. Each page also works without it.
const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const isTyping = ({ target, ctrlKey, altKey, metaKey }) =>
  ctrlKey || altKey || metaKey || target.matches("textarea, select, input:not([type=checkbox])");
const LOST = "The server does not answer. Start wsddb serve again, and open the address that it prints.";

let statusTimer;
function say(message, failed = false) {
  Object.assign(find("#status"), { textContent: message, className: failed ? "failed" : "" });
  clearTimeout(statusTimer);
  if (message && !failed && !message.endsWith("…")) statusTimer = setTimeout(say, 5000, "");
}

// A bookmark or a colleague's link names another server's folder. Unlike cookies, local storage is
// kept apart by port, so it can hold the name of this one's.
function followFolder() {
  const [, folder, ...view] = location.pathname.split("/");
  if (!find("#locked")) return localStorage.setItem("folder", folder);
  const known = localStorage.getItem("folder");
  if (known && known !== folder) location.replace(`/${known}/${view.join("/")}${location.search}${location.hash}`);
}

function takeDrops(form) {
  const input = form.elements.files;
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files") || event.target.name === "sheet") return;
      event.preventDefault();
      form.classList.toggle("dragging", type === "dragover");
      if (type === "drop") input.files = event.dataTransfer.files;
    });
  }
  form.addEventListener("submit", (event) => {
    if ([...input.files].reduce((bytes, file) => bytes + file.size, 0) <= form.dataset.limit) return;
    event.preventDefault();
    say(`That is over ${form.dataset.limit / 1e6} MB. Add some of the files now, and the rest after.`, true);
  });
}

async function watch(job) {
  try {
    const { step: [description, done, total], notes, ended } = await (await fetch(job.dataset.state)).json();
    if (ended) return location.replace(location.href);
    find("span", job).textContent = total ? `${description}: ${Math.floor((100 * done) / total)}%` : `${description}…`;
    if (total) Object.assign(find("progress", job), { max: total, value: done });
    find("p", job).textContent = notes.join(" ");
    setTimeout(watch, 300, job);
  } catch {
    say(LOST, true);
  }
}

if (find("#upload")) takeDrops(find("#upload"));
if (find("#job")) watch(find("#job"));

// Another corpus has other keys and documents.
find("#search [name=corpus]")?.addEventListener("change", () => {
  for (const each of findAll("#search .chip, #filters label:has([name=where])")) each.remove();
});
// Addresses are for sending, so they leave out the empty fields.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  const entries = [...formData];
  for (const [name] of entries) formData.delete(name);
  for (const [name, value] of entries) if (value) formData.append(name, value);
});
document.addEventListener("submit", (event) => event.defaultPrevented || say("Working…"));
document.addEventListener("click", ({ target }) => {
  if (target.matches("a[href*='/learn?']")) say("Reading every use of the word…");
});
addEventListener("pageshow", () => say(""));
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event) || !find("#search")) return;
  event.preventDefault();
  find("#search [name=q]").select();
});
followFolder();
