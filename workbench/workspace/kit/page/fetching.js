// Downloads the kit's large files and reports progress. It caches them, so that the service worker need not fetch them again.
const ROOT = new URL("..", import.meta.url).href;

export async function fetched(kit, folder, name, onBytes) {
  const path = `${kit.folders[folder]}/${name}`;
  const url = ROOT + path;
  const kept = await globalThis.caches?.match(url).catch(() => null);
  const response = kept ?? (await fetch(url));
  if (!response.ok) throw Error(`${path} is missing from the site (${response.status}).`);
  const chunks = [];
  for (let reader = response.body.getReader(), read; !(read = await reader.read()).done; ) {
    chunks.push(read.value);
    onBytes(read.value.length);
  }
  const isScript = name.endsWith(".js"); // A host may change a script's line endings, and so its size.
  const type = isScript ? "text/javascript" : name.endsWith(".wasm") ? "application/wasm" : "application/zip";
  const blob = new Blob(chunks, { type });
  if (!isScript && blob.size !== kit.sizes[path]) throw Error(`${path} did not arrive whole.`);
  if (!kept) {
    const cache = globalThis.caches?.open(`workbench-kit ${ROOT} ${kit.build}`);
    cache?.then((opened) => opened.put(url, new Response(blob))).catch(() => null);
  }
  return blob;
}
