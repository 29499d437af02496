// The service worker. It takes over only once the whole kit is cached, and then deletes the older kit at this path.
const PREFIX = `workbench-kit ${registration.scope} `;
const CACHE = PREFIX + {{ build | tojson }};
const FILES = {{ files | tojson }}.map((name) => new URL(name, location).href);
const INDEX = new URL("index.html", location).href;
const TIMEOUT = 3000; // ms for the host to answer, before the kept page is shown

async function keep() {
  const cache = await caches.open(CACHE);
  for (const url of FILES) {
    if (await cache.match(url)) continue;
    const isByContent = new URL(".", url).href !== registration.scope;
    const response = (isByContent && (await caches.match(url))) || (await fetch(url, { cache: "no-cache" }));
    const body = await response.blob();
    if (!response.ok || (url === INDEX && !(await body.text()).includes({{ build | tojson }}))) throw Error(url);
    await cache.put(url, new Response(body, { headers: { "Content-Type": body.type } })); // A redirected response cannot be reused.
  }
}

async function tidy() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function newestPage(request) {
  const asked = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, TIMEOUT));
  const response = await Promise.race([asked.catch(() => null), late]);
  return response?.status < 400 ? response : ((await caches.match(INDEX, { cacheName: CACHE })) ?? asked);
}

addEventListener("install", (event) => event.waitUntil(keep().then(() => skipWaiting())));
addEventListener("message", (event) => {
  event.waitUntil(keep().then(() => true, () => false).then((isKept) => event.ports[0].postMessage(isKept)));
});
addEventListener("activate", (event) => event.waitUntil(tidy()));
addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  if (url === INDEX || url === registration.scope) event.respondWith(newestPage(event.request));
  else if (FILES.includes(url)) event.respondWith(caches.match(url).then((kept) => kept ?? fetch(event.request)));
});
