// A guest's page. It shows the HTML that the host sends, part by part, and sends back what is tapped. It knows no rules.
import { offerKeys } from "./keys.js";

const DOUBLE_TAP = 350; // milliseconds in which a tap is taken to be meant for the question before
const RETRY = 1000;
const SILENCE = 30_000; // The host answers every request sooner than this.
const SEAT = `workbench-seat ${new URL("..", location).pathname}`; // The same under a new link

const $ = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const part = (name) => $(`[data-part="${name}"]`);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((each) => each.toString(16).padStart(8, "0")).join("");

/** Reads or writes a browser's storage, which may be switched off. */
function stored(kind, key, value) {
  try {
    if (value !== undefined) window[kind].setItem(key, value);
    return window[kind].getItem(key);
  } catch {
    return null;
  }
}

let seat = stored("localStorage", SEAT) ?? "";
let have = {};
let polling = new AbortController();
let askedAt = 0;
let hiding;
const drafts = JSON.parse(stored("sessionStorage", "workbench-drafts") ?? "{}");
const drawKeys = offerKeys($("#page"));

// Showing

function say(text, tone = "error") {
  Object.assign($("#message"), { textContent: text, className: text ? `wb-notice wb-${tone}` : "" });
  clearTimeout(hiding);
  hiding = setTimeout(() => text && say(""), tone === "good" ? 3000 : 10_000);
}

function showConnection(text) {
  Object.assign($("#connection"), { textContent: text, className: text ? "wb-notice wb-warning" : "" });
}

const tickedIn = (place) => all("[name=fighters]:checked", place).map((each) => each.value);

function show(parts) {
  for (const [name, [hash, html]] of Object.entries(parts)) {
    have[name] = hash;
    const [place, focused] = [part(name), document.activeElement];
    if (name === "debrief" && hasDebriefDraft() && place.firstChild) {
      place.later = html; // It stays with the fight that it was begun for.
      continue;
    }
    const hadFocus = place.contains(focused) && focused.name;
    const wasAsking = Boolean(place.firstChild);
    const wanted = tickedIn(place);
    place.innerHTML = html;
    restoreDrafts(place);
    const taken = wanted.filter((each) => !tickedIn(place).includes(each));
    if (taken.length && !seat && !place.classList.contains("sending")) say(`No longer free to play: ${taken.join(", ")}.`);
    if (hadFocus) all("input[type=text], textarea", place).find((each) => each.name === hadFocus)?.focus();
    if (name === "question") asked(wasAsking);
  }
  document.body.classList.toggle("seated", Boolean(seat));
  document.body.classList.toggle("asked", Boolean(part("question").firstChild));
  document.title = `${part("question").firstChild ? "● Your turn · " : ""}${$("h1")?.textContent ?? "At the table"}`;
  openRules();
  drawKeys();
}

function asked(wasAsking) {
  if (!part("question").firstChild) return;
  if (!part("question").querySelector("[data-pick]") || !wasAsking) askedAt = performance.now();
  if (wasAsking) return;
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
  if (document.body.dataset.tab === "table") scrollTo(0, 0);
}

function turnTo(tab) {
  document.body.dataset.tab = tab;
  for (const button of all("nav button")) button.ariaCurrent = button.dataset.tab === tab ? "page" : null;
  openRules();
  scrollTo(0, 0);
}

function openRules() {
  const frame = part("rules").querySelector("iframe:not([src])");
  if (frame && document.body.dataset.tab === "rules") frame.src = frame.dataset.src;
}

// What has been typed survives a redraw and a reload.

const draftName = (input) => (input.type === "checkbox" ? `${input.name} ${input.value}` : input.name);
const hasDebriefDraft = () => all("[name]", part("debrief")).some((input) => drafts[draftName(input)]);
const saveDrafts = () => stored("sessionStorage", "workbench-drafts", JSON.stringify(drafts));

function restoreDrafts(place) {
  for (const input of all("[name]:not([data-pick])", place)) {
    const draft = drafts[draftName(input)];
    if (input.type === "checkbox") input.checked = Boolean(draft);
    else if (input.type === "radio") input.checked = draft === input.value;
    else input.value = draft ?? "";
  }
}

function forgetDrafts(form) {
  for (const input of all("[name]", form)) delete drafts[draftName(input)];
  saveDrafts();
}

// Talking to the host

async function post(name, body, signal) {
  const headers = { "Content-Type": "application/json", ...(seat && { "X-Seat": seat }) };
  const response = await fetch(name, { method: "POST", headers, body: JSON.stringify(body), signal });
  return { status: response.status, ...(await response.json()) };
}

function sitIn(secret) {
  [seat, have] = [secret, {}];
  stored("localStorage", SEAT, secret);
  for (const place of all("[data-part]:not(header)")) place.replaceChildren();
  polling.abort();
}

async function keepInTouch() {
  for (let isLost = false; ; ) {
    const mine = (polling = new AbortController());
    const timer = setTimeout(() => mine.abort(), SILENCE);
    try {
      // After a break, ask for the title again, so that there is a reply at once.
      const reply = await post("poll", { have: isLost ? { ...have, title: "" } : have }, mine.signal);
      isLost = !reply.parts;
      showConnection(reply.status === 404 || reply.status === 429 ? reply.refused : "");
      if (reply.status === 403) sitIn(""), say(reply.refused);
      else if (!reply.parts) await pause(reply.status === 404 ? 5 * RETRY : RETRY);
      else if (!mine.signal.aborted) show(reply.parts);
    } catch {
      if (mine.signal.aborted) continue;
      isLost = true;
      showConnection("Out of touch with the table. Your seat is kept, and this page keeps trying.");
      await pause(RETRY);
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Sends a message until it arrives. The host knows it by its id, so it counts once. Returns whether it was accepted. */
async function send(message, place) {
  const body = { id: newId(), ...message };
  place.classList.add("sending");
  say("");
  try {
    for (;;) {
      const reply = await post("send", body, AbortSignal.timeout(SILENCE / 3)).catch(() => null);
      if (!reply) {
        await pause(RETRY);
        continue;
      }
      if (reply.seat) sitIn(reply.seat);
      if (reply.refused && !reply.repeated) return say(reply.refused), false;
      return true;
    }
  } finally {
    place.classList.remove("sending");
  }
}

// Each form turns into one message.

const FORMS = {
  join: (values) => ({ name: values.get("name"), fighters: values.getAll("fighters") }),
  answer: (values, button) => ({
    answers: Object.fromEntries([...values].map(([ticket, text]) => [ticket, text.trim() || ("automatic" in button.dataset ? null : "")])),
  }),
  note: (values, button) => ({ tag: button.value, text: values.get("note"), rule: values.get("rule") ?? "" }),
  debrief: (values, button) => ({
    fight: button.value,
    text: values.get("comment"),
    ratings: Object.fromEntries([...values].filter(([name]) => name !== "comment").map(([name, value]) => [name, Number(value)])),
  }),
};

function isTooSoon(element) {
  const place = element.closest("[data-part]");
  return place.classList.contains("sending") || (place === part("question") && performance.now() - askedAt < DOUBLE_TAP);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const [place, button] = [form.closest("[data-part]"), event.submitter ?? form.querySelector("button")];
  if (isTooSoon(form)) return;
  if (!(await send({ do: form.dataset.do, ...FORMS[form.dataset.do](new FormData(form), button) }, place))) return;
  forgetDrafts(form);
  if (place.later) [place.innerHTML, place.later] = [place.later, ""];
  if (form.dataset.thanks) form.reset(), say(form.dataset.thanks, "good");
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (target.id === "message") say("");
  if (button?.dataset.tab) turnTo(button.dataset.tab);
  if (button?.dataset.send && !isTooSoon(button)) send(JSON.parse(button.dataset.send), button.closest("[data-part]"));
});

document.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  if ("pick" in target.dataset) return send({ do: "pick", ticket: target.name, option: target.value }, part("question"));
  drafts[draftName(target)] = target.type === "checkbox" ? target.checked : target.value;
  saveDrafts();
});

// A phone that wakes may hold a request that died while it slept.
document.addEventListener("visibilitychange", () => document.hidden || polling.abort());
addEventListener("online", () => polling.abort());
keepInTouch();
