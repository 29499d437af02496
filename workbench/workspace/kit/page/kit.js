// Runs the page around the panels: starts the worker, and shows progress, warnings and the state of the logs.
import { showArrived, showClaims, showLogs } from "./dialogs.js";
import { $, element, fights, kitIn } from "./dom.js";
import { fetched } from "./fetching.js";
import { filesFromFrame, isFramed, offerOwnTab } from "./frame.js";
import { offerKeys } from "./keys.js";
import { deleteOldCopies, keepOfflineCopy } from "./offline_copy.js";
import { connect } from "./widgets.js";

const TIME_TO_STORE = 1500; // ms
const kit = kitIn(document);

function warn(id, heading, words) {
  const old = document.getElementById(id);
  if (old?.textContent === `${heading} ${words}`) return;
  old?.remove();
  if (!heading) return;
  const warning = element("p", { id, role: "alert" });
  warning.append(element("b", { textContent: heading }), ` ${words}`);
  $("#warnings").append(warning);
}

function failed(words) {
  const advice = "Reload to try again; your fights are kept. If it happens again, try a newer browser, or tell the designer.";
  warn("failed", "The page has gone wrong.", `${advice} (${words})`);
  document.body.classList.add("failed");
}

const total = Object.values(kit.sizes).reduce((sum, size) => sum + size);
let arrived = 0;

function showProgress(words, share) {
  $("#doing").textContent = words;
  $("#progress div").ariaValueNow = Math.round(share * 100);
  $("#progress i").style.width = `${share * 100}%`;
}

function onBytes(bytes) {
  arrived += bytes;
  if (!document.body.classList.contains("starting"))
    showProgress(`Fetching the rules… ${Math.round(arrived / 1e6)} of ${Math.round(total / 1e6)} MB`, (0.3 * arrived) / total);
}

const clearOldCopies = (ownsFormatOne) => deleteOldCopies(kit, ownsFormatOne).catch(console.warn);

async function prepareForOffline() {
  await clearOldCopies(false); // This goes first, to make room.
  const isKept = await keepOfflineCopy();
  if (isFramed) $("#offline").textContent = "Inside this page, it needs a connection to open.";
  else $("#offline").textContent = isKept ? "Ready to play offline." : "This browser will not keep the page, so it needs a connection to open.";
}

let isAtRisk = false;
let hasAskedToKeep = false;

function showStatus({ all, unsent }, storingFault) {
  $("#send").hidden = $("#logs").hidden = false;
  $("#send").disabled = $("#logs").disabled = !all;
  document.body.classList.toggle("unsent", unsent > 0);
  $("#logs").textContent = unsent ? `${fights(unsent)} not sent` : all ? `${fights(all)}, all downloaded` : "No fights yet";
  const advice = `Play on, and press Send logs before you close the page. (${storingFault})`;
  warn("unstored", storingFault && "This browser is not storing your fights.", advice);
  isAtRisk = Boolean(storingFault && unsent);
  if (all && !hasAskedToKeep) hasAskedToKeep = Boolean(navigator.storage?.persist?.());
}

let lastNotice, lastScreen;

/** Scrolls to the active card and to any new message, which on a phone may be far from the button that caused it. */
function bringIntoView() {
  if ($(".wb-asking") !== lastScreen) scrollTo(0, 0);
  lastScreen = $(".wb-asking");
  const card = $(".wb-card.wb-asked");
  if (card) card.parentElement.scrollLeft += card.getBoundingClientRect().left - (innerWidth - card.offsetWidth) / 2;
  const notice = [...document.querySelectorAll(".wb-message .wb-notice")].find((each) => each.offsetParent);
  if (notice !== lastNotice) notice?.closest(".wb-message").scrollIntoView({ block: "nearest" });
  lastNotice = notice;
}

if (isFramed) {
  clearOldCopies(false); // The kit's own tab cannot reach the frame's caches.
  await offerOwnTab(kit);
}
const fromFrame = await filesFromFrame(kit);

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
let unanswered = 0; // requests whose effects the worker has not yet stored

function ask(kind, more) {
  unanswered += 1;
  worker.postMessage({ kind, ...more });
}

const widgets = fetched(kit, "runtime", "widgets.js", onBytes).then((script) => connect(script, (message) => ask("widget", { message })));
const drawKeys = offerKeys($("#page"));

let drawing = widgets;
const enqueue = (draw) => (drawing = drawing.then(async () => draw(await widgets)).catch((error) => failed(error.message)));

const HANDLERS = {
  fetched: ({ bytes }) => onBytes(bytes),
  failed: ({ words }) => failed(words),
  answered: () => (unanswered -= 1),
  listed: ({ logs }) => showLogs(JSON.parse(logs)),
  packed: ({ name, data, logs }) => showLogs(JSON.parse(logs), { name, data }),
  arrived: ({ logs }) => showArrived(JSON.parse(logs)),
  unclaimed: ({ files }) => showClaims(JSON.parse(files), (yes, no) => ask("claim", { yes, no })),
  claimable({ counts }) {
    const { all, ownsFormatOne } = JSON.parse(counts);
    $("#missing").hidden = !all;
    if (ownsFormatOne) clearOldCopies(true);
  },
  progress({ words, share }) {
    document.body.classList.add("starting");
    showProgress(words, share);
  },
  flushed({ messages, logs, storingFault }) {
    showStatus(JSON.parse(logs), storingFault);
    enqueue((panels) => panels.receive(JSON.parse(messages)).then(drawKeys).then(() => setTimeout(bringIntoView)));
  },
  ready: ({ page, version }) =>
    enqueue(async (panels) => {
      await panels.show(page, $("#page"));
      document.body.classList.remove("loading");
      if (version !== kit.version) warn("version", "Tell the designer:", `these rules are version ${version} here, not ${kit.version}.`);
      prepareForOffline();
    }),
};

worker.onmessage = ({ data }) => HANDLERS[data.kind](data);
worker.onerror = (error) => failed(error.message ?? "Its Python would not start.");
widgets.catch((error) => failed(error.message));
$("#send").onclick = () => ask("pack");
$("#logs").onclick = () => ask("list");
$("#arrived").onclick = () => ask("confirm");
$("#refused").onclick = () => ($("#outbox").className = "refused");
$("#again").onclick = () => void ($("#outbox").className = "asking");
$("#missing button").onclick = () => ask("unclaimed");
document.addEventListener("visibilitychange", () => document.hidden || ask("sync"));
addEventListener("beforeunload", (event) => {
  if (isAtRisk) event.preventDefault();
  if (!unanswered || document.body.classList.contains("loading")) return;
  // A reload stops the worker at once, so hold the page while it stores the last keystrokes.
  for (const end = performance.now() + TIME_TO_STORE; performance.now() < end; );
});
ask("start", { kit, fromFrame });
