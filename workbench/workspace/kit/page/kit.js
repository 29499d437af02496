// The page around the panels: progress, warnings and sending the logs.
import { fetched } from "./fetching.js";
import { offerKeys } from "./keys.js";
import { connect } from "./widgets.js";

const TIME_TO_STORE = 1500; // ms
const $ = (selector) => document.querySelector(selector);
const kit = JSON.parse($("#kit").textContent);
const made = (tag, values) => Object.assign(document.createElement(tag), values);
const fights = (count) => `${count} fight${count === 1 ? "" : "s"}`;

function warn(id, heading, words) {
  const old = document.getElementById(id);
  if (old?.textContent === `${heading} ${words}`) return;
  old?.remove();
  if (!heading) return;
  const warning = made("p", { id, role: "alert" });
  warning.append(made("b", { textContent: heading }), ` ${words}`);
  $("#warnings").append(warning);
}

function failed(words) {
  const advice = "Reload to try again; your fights are kept. If it happens again, try a newer browser, or tell the designer.";
  warn("failed", "The page has gone wrong.", `${advice} (${words})`);
  document.body.classList.add("failed");
}

const total = Object.values(kit.sizes).reduce((sum, size) => sum + size);
let arrived = 0;

function progress(words, share) {
  $("#doing").textContent = words;
  $("#progress div").ariaValueNow = Math.round(share * 100);
  $("#progress i").style.width = `${share * 100}%`;
}

function onBytes(bytes) {
  arrived += bytes;
  if (!document.body.classList.contains("starting"))
    progress(`Fetching the rules… ${Math.round(arrived / 1e6)} of ${Math.round(total / 1e6)} MB`, (0.3 * arrived) / total);
}

async function keepForOffline() {
  const say = (isKept) =>
    ($("#offline").textContent = isKept ? "Ready to play offline." : "This browser will not keep the page, so it needs a connection to open.");
  try {
    const registration = await navigator.serviceWorker.register("offline.js", { updateViaCache: "none" });
    await registration.update().catch(() => null);
    const keeper = registration.installing ?? registration.waiting ?? registration.active;
    const look = () => {
      if (!["activated", "redundant"].includes(keeper.state)) return;
      keeper.onstatechange = null; // a newer kit's keeper will make this one redundant
      say(keeper.state === "activated");
    };
    keeper.onstatechange = look;
    look();
  } catch {
    say(navigator.serviceWorker?.controller);
  }
}

function showLogs(logs, packed) {
  $("#packed").hidden = !packed;
  $("#packed b").textContent = packed;
  const lines = JSON.parse(logs).map(({ words, sent }) => {
    const line = made("li", { className: sent ? "sent" : "unsent" });
    line.append(made("span", { textContent: words }), made("em", { textContent: sent ? "Downloaded" : "Not sent" }));
    return line;
  });
  $("#outbox ul").replaceChildren(...lines);
  if (!$("#outbox").open) $("#outbox").showModal();
}

let isAtRisk = false;
let hasAskedToKeep = false;

function showStanding({ all, unsent }, storingFault) {
  $("#send").hidden = $("#logs").hidden = false;
  $("#send").disabled = $("#logs").disabled = !all;
  document.body.classList.toggle("unsent", unsent > 0);
  $("#logs").textContent = unsent ? `${fights(unsent)} not sent` : all ? `${fights(all)}, all downloaded` : "No fights yet";
  $("#framed").hidden = window.top === window || all > 0; // a frame's storage is not the tab's
  const advice = `Play on, and press Send logs before you close the page. (${storingFault})`;
  warn("unstored", storingFault && "This browser is not storing your fights.", advice);
  isAtRisk = Boolean(storingFault && unsent);
  if (all && !hasAskedToKeep) hasAskedToKeep = Boolean(navigator.storage?.persist?.());
}

let lastNotice, lastScreen;

/** On a phone the cards are a strip, and a message may be a long way from the button that caused it. */
function bringIntoView() {
  if ($(".wb-asking") !== lastScreen) scrollTo(0, 0);
  lastScreen = $(".wb-asking");
  const card = $(".wb-card.wb-asked");
  if (card) card.parentElement.scrollLeft += card.getBoundingClientRect().left - (innerWidth - card.offsetWidth) / 2;
  const notice = [...document.querySelectorAll(".wb-message .wb-notice")].find((each) => each.offsetParent);
  if (notice !== lastNotice) notice?.closest(".wb-message").scrollIntoView({ block: "nearest" });
  lastNotice = notice;
}

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const ask = (kind, more) => worker.postMessage({ kind, ...more });
const widgets = fetched(kit, "runtime", "widgets.js", onBytes).then((script) => connect(script, (message) => ask("widget", { message })));
const drawKeys = offerKeys($("#page"));

let drawing = widgets;
const inTurn = (draw) => (drawing = drawing.then(async () => draw(await widgets)).catch((error) => failed(error.message)));

const HEARD = {
  fetched: ({ bytes }) => onBytes(bytes),
  failed: ({ words }) => failed(words),
  listed: ({ logs }) => showLogs(logs, ""),
  doing({ words, share }) {
    document.body.classList.add("starting");
    progress(words, share);
  },
  told({ messages, logs, storingFault }) {
    showStanding(JSON.parse(logs), storingFault);
    inTurn((panels) => panels.hear(JSON.parse(messages)).then(drawKeys).then(() => setTimeout(bringIntoView)));
  },
  ready: ({ page, version }) =>
    inTurn(async (panels) => {
      await panels.show(page, $("#page"));
      document.body.classList.remove("loading");
      if (version !== kit.version) warn("version", "Tell the designer:", `these rules are version ${version} here, not ${kit.version}.`);
      keepForOffline();
    }),
  packed({ name, data, logs }) {
    made("a", { href: URL.createObjectURL(new Blob([data], { type: "application/zip" })), download: name }).click();
    showLogs(logs, name);
  },
};

worker.onmessage = ({ data }) => HEARD[data.kind](data);
worker.onerror = (error) => failed(error.message ?? "Its Python would not start.");
widgets.catch((error) => failed(error.message));
$("#send").onclick = () => ask("pack");
$("#logs").onclick = () => ask("list");
document.addEventListener("visibilitychange", () => ask(document.hidden ? "away" : "look"));
addEventListener("beforeunload", (event) => {
  if (isAtRisk) event.preventDefault();
  if (![...document.querySelectorAll(".wb-grow input")].some((box) => box.value.trim())) return;
  // A reload stops the worker at once, so hold the page while it stores what has been typed.
  ask("away");
  for (const end = performance.now() + TIME_TO_STORE; performance.now() < end; );
});
ask("start", { kit });
