"""A local stand-in for itch.io: every upload has its own path on one origin, and shows in a frame on another site."""

import json
from contextlib import chdir
from pathlib import Path

from tests.browser import need
from tests.workspace.kit.designer import write
from workbench.cli import main

RELEASED = json.loads((Path(__file__).parents[2] / "frozen" / "kit-storage-1.json").read_text(encoding="utf-8"))
# This puts back what a kit of storage format 1 left in a browser: its database, and its page in a cache.
RESTORE_RELEASED = """async ({ database, version, revision, files, kit }) => {
    const opening = indexedDB.open(database, version);
    opening.onupgradeneeded = () => {
        const table = opening.result.createObjectStore("files", { keyPath: "name" });
        for (const { name, data, time } of files) table.put({ name, data: new TextEncoder().encode(data), time });
        opening.result.createObjectStore("about").put(revision, "revision");
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
    const cache = await caches.open(`workbench-kit ${location.origin}/html/released/ ${kit.build}`);
    await cache.put("/html/released/index.html", new Response(`<script id="kit">${JSON.stringify(kit)}</script>`));
}"""
READ_RELEASED = """async ({ database, version }) => {
    const resultOf = (request) => new Promise((resolve, reject) => {
        [request.onsuccess, request.onerror] = [() => resolve(request.result), () => reject(request.error)];
    });
    const opened = await resultOf(indexedDB.open(database, version));
    const files = await resultOf(opened.transaction("files").objectStore("files").getAll());
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return files.map((file) => ({ ...file, data: decoder.decode(file.data) }));
}"""
CACHED_UPLOADS = "caches.keys().then((names) => names.map((name) => name.split('/').at(-2)).sort())"


def upload(site, name, workspace, *options):
    """Build a `matrix` kit in a workspace, and give it a page that frames it and a page that also forbids downloads."""
    need("npm")
    workspace.mkdir(exist_ok=True)
    with chdir(workspace):
        to = ["--to", str(site / "html" / name)]
        assert main(["kit", "matrix", *to, "--encounter", "Lobby: Rebel v Guard", *options]) == 0
    write(site / "blank.html", "")
    strict = "sandbox='allow-scripts allow-same-origin allow-forms allow-popups allow-popups-to-escape-sandbox'"
    for page, sandbox in ((name, ""), (f"{name}-strict", strict)):
        write(
            site / f"{page}.html",
            "<meta name=viewport content='width=device-width'><body style='margin: 0'>"
            f"<iframe {sandbox} style='width: 100%; height: 760px; border: 0'></iframe><script>"
            f"document.querySelector('iframe').src = `http://127.0.0.1:${{location.port}}/html/{name}/index.html`"
            "</script>",
        )
