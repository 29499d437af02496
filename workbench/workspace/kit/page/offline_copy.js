// Starts the service worker that keeps this kit for offline play, and deletes the copies of kits that it replaces.
// Only caches are deleted here. Stored fights are in IndexedDB, which this never touches.
import { kitIn } from "./dom.js";

const ROOT = new URL("..", import.meta.url).href;
const CACHE_NAME = /^workbench-kit (\S+) \S+$/;

/** Resolves to whether every file of this kit is now cached. */
export async function keepOfflineCopy() {
  try {
    const registration = await navigator.serviceWorker.register("offline.js", { updateViaCache: "none" });
    await registration.update().catch(() => null);
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state))
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
    return worker.state === "activated" && (await isComplete(worker));
  } catch {
    const worker = navigator.serviceWorker?.controller;
    return Boolean(worker) && isComplete(worker);
  }
}

/** The worker outlives its cache if that is deleted, so it is asked to check, and to fetch whatever is missing. */
function isComplete(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("check", [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/**
 * Deletes the copies of this designer's kits for this game at other paths. A kit of storage format 1 has no id, so its
 * copy goes once the host has dropped it, or if `ownsFormatOne`: the player said that all its fights belong here.
 */
export async function deleteOldCopies(kit, ownsFormatOne) {
  for (const name of await caches.keys()) {
    const root = name.match(CACHE_NAME)?.[1];
    if (!root || root === ROOT || !(await isReplaced(kit, name, root, ownsFormatOne).catch(() => false))) continue;
    await caches.delete(name);
    const registration = await navigator.serviceWorker?.getRegistration(root);
    if (registration?.scope === root) await registration.unregister();
  }
}

async function isReplaced(kit, cacheName, root, ownsFormatOne) {
  const page = await caches.match(`${root}index.html`, { cacheName });
  if (!page) return isGone(root); // This copy was never finished, so it cannot be played.
  const old = kitIn(new DOMParser().parseFromString(await page.text(), "text/html"));
  if (old.recipe.game !== kit.recipe.game) return false;
  if (!old.id) return ownsFormatOne || isGone(root);
  return old.id === kit.id && (old.sendTo === kit.sendTo || isGone(root));
}

const isGone = async (root) => [403, 404, 410].includes((await fetch(`${root}kit.json`, { cache: "no-store" })).status);
