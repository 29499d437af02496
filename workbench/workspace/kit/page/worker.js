// Runs Python in a web worker. Whatever a request changes is stored before the page is told of it.
import { fetched } from "./fetching.js";
import { Store } from "./store.js";

const HOME = "/kit/home";
let session, store, queue = Promise.resolve();

const postProgress = (words, share) => postMessage({ kind: "progress", words, share });

function enqueue(work) {
  queue = queue.then(work).catch((error) => {
    console.error(error);
    postMessage({ kind: "failed", words: String(error?.message ?? error).trim().split("\n").pop() });
  });
}

async function python(kit) {
  const get = (folder, name) => fetched(kit, folder, name, (bytes) => postMessage({ kind: "fetched", bytes }));
  const [loader, glue, wasm, stdlib, ...zips] = await Promise.all([
    ...["pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip"].map((name) => get("runtime", name)),
    get("runtime", "libraries.zip"),
    get("game", "game.zip"),
  ]);
  postProgress("Starting Python…", 0.3);
  // Pyodide gets the files that were already downloaded, and any other fetch fails.
  const held = { "pyodide.asm.wasm": wasm, "python_stdlib.zip": stdlib };
  globalThis.fetch = async (url) => {
    const blob = held[String(url).split("/").pop()];
    return blob ? new Response(blob) : Response.error();
  };
  const [{ loadPyodide }, asm] = await Promise.all([loader, glue].map((blob) => import(URL.createObjectURL(blob))));
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: asm.default,
    lockFileContents: { info: kit.python, packages: {} },
    env: { HOME },
  });
  postProgress("Unpacking the dice…", 0.5);
  pyodide.runPython("import os, site, sys; del sys.path[0]; os.symlink(site.getsitepackages()[0], '/kit/packages')");
  for (const zip of zips) {
    const data = new Uint8Array(await zip.arrayBuffer());
    pyodide.FS.writeFile("/tmp/part.zip", data, { canOwn: true });
    pyodide.runPython("import zipfile; zipfile.ZipFile('/tmp/part.zip').extractall('/kit')");
  }
  return pyodide;
}

// Without threads or shared memory, running Python can be interrupted only when it polls this buffer for a signal.
function watchForEndlessLoops(pyodide, [signal, seconds]) {
  let last = 0;
  pyodide.setInterruptBuffer({
    get 0() {
      if (performance.now() - last < seconds * 1000) return 0;
      last = performance.now();
      return signal;
    },
    set 0(_) {},
  });
}

async function start({ kit, fromFrame }) {
  const pyodide = await python(kit);
  postProgress("Reading the rules…", 0.6);
  const inside = pyodide.pyimport("workbench.workspace.kit.inside.kit_session");
  watchForEndlessLoops(pyodide, inside.heartbeat());
  store = new Store(kit);
  session = inside.KitSession(JSON.stringify(kit.recipe), () => enqueue(flush));
  try {
    try {
      session.load();
    } finally {
      await catchUp();
      await findOtherKitsFiles(fromFrame);
    }
    postProgress("Setting the table…", 0.8);
    const page = session.open();
    await flush();
    postMessage({ kind: "ready", page, version: session.version });
  } finally {
    await flush();
    if (postClaimCounts().unasked) postMessage({ kind: "unclaimed", files: session.unclaimed(false) });
  }
}

async function findOtherKitsFiles(fromFrame) {
  const stored = await store.readEveryKit().catch(() => []); // catchUp reports a storage that cannot be read.
  session.offer([...stored.filter(({ source }) => source !== "own"), ...fromFrame]);
}

function postClaimCounts() {
  const counts = session.claim_counts();
  postMessage({ kind: "claimable", counts });
  return JSON.parse(counts);
}

let storingFault = "";
let hasRead = false;

/** Takes in what other tabs have stored. */
async function catchUp() {
  try {
    const changed = await store.readIfChanged();
    hasRead = true;
    if (changed) session.restore(changed.files, changed.isWiped);
  } catch (error) {
    storingFault = error?.name ?? "refused";
  }
}

/** Stores the changed files, and then passes on what the widgets said. */
async function flush() {
  const messages = session.drain();
  const changes = session.changes().toJs();
  if (changes.length && hasRead) {
    try {
      await store.write(changes);
      session.stored();
      storingFault = "";
    } catch (error) {
      storingFault = error?.name ?? "refused";
    }
  }
  postMessage({ kind: "flushed", messages, logs: session.counts(), storingFault });
}

const HANDLERS = {
  widget: ({ message }) => session.receive(message),
  sync: () => null,
  unclaimed: () => postMessage({ kind: "unclaimed", files: session.unclaimed(true) }),
  claim({ yes, no }) {
    session.claim(JSON.stringify([yes, no]));
    postClaimCounts();
  },
  confirm() {
    session.confirm_download();
    postMessage({ kind: "arrived", logs: session.listed() });
  },
  list: () => postMessage({ kind: "listed", logs: session.listed() }),
  pack() {
    const [name, data] = session.pack().toJs();
    postMessage({ kind: "packed", name, data, logs: session.listed() });
  },
};

async function handle(request) {
  if (request.kind === "start") return start(request);
  if (!session) return;
  await catchUp();
  HANDLERS[request.kind](request);
  await flush();
}

onmessage = ({ data }) => enqueue(() => handle(data).finally(() => postMessage({ kind: "answered" })));
