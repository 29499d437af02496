// Handles a kit that is shown inside a host's page, as on itch.io.
//
// A frame does not open offline, may not be allowed downloads, and in Safari loses its storage when the browser quits.
// Its storage is also separate from that of a tab at the same address, so a tab that it opens is handed its files.
import { $ } from "./dom.js";
import { Store } from "./store.js";

export const isFramed = window.top !== window;
const REQUEST = "workbench-kit: files?";
const TIMEOUT = 5000; // ms for the frame to answer

/** Offers the kit's own tab, and resolves if the player chooses to stay in the frame. */
export function offerOwnTab(kit) {
  const store = new Store(kit);
  const stored = () => store.readEveryKit().catch(() => []);
  addEventListener("message", async ({ data, origin, source }) => {
    if (origin === location.origin && data === REQUEST) source.postMessage({ id: kit.id, files: await stored() }, origin);
  });
  document.body.classList.add("framed", "choosing");
  stored().then((files) => {
    // No count is given, since some of these may turn out to be another designer's.
    const mayHaveFights = files.some(({ name, source }) => name.endsWith(".csv") && source !== "other");
    $("#stored-here").textContent = mayHaveFights ? "Any of this playtest's fights that are stored here will come with you." : "";
  });
  return new Promise((resolve) => ($("#stay").onclick = resolve)).then(() => document.body.classList.remove("choosing"));
}

/** Asks the frame that opened this tab, if one did, for what it has stored. */
export function filesFromFrame(kit) {
  return new Promise((resolve) => {
    if (!window.opener || opener.top === opener) return resolve([]);
    addEventListener("message", ({ data, origin, source }) => {
      if (origin === location.origin && source === opener && data?.id === kit.id) resolve(data.files);
    });
    opener.postMessage(REQUEST, location.origin);
    setTimeout(resolve, TIMEOUT, []);
  });
}
