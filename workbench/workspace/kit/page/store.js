// The playtester's files, in IndexedDB. It goes by the game's name alone, so that a newer kit finds them.
const FORMAT = 1;

const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  #name;
  #database;
  #revision = null; // the last that this tab has all of

  constructor(game) {
    this.#name = `workbench-kit ${game}`;
  }

  async #begin(mode) {
    try {
      return this.#database.transaction(["files", "about"], mode, { durability: "strict" });
    } catch {
      // Not open yet, or closed by the browser while the tab slept.
      const opening = indexedDB.open(this.#name, FORMAT);
      opening.onupgradeneeded = () => {
        opening.result.createObjectStore("files", { keyPath: "name" });
        opening.result.createObjectStore("about");
      };
      this.#database = await answer(opening);
      this.#database.onversionchange = () => this.#database.close();
      return this.#database.transaction(["files", "about"], mode, { durability: "strict" });
    }
  }

  /** Every file, or null if no other tab or visit has written since this one last looked. */
  async news() {
    const reading = await this.#begin("readonly");
    const revision = (await answer(reading.objectStore("about").get("revision"))) ?? 0;
    if (revision === this.#revision) return null;
    const files = await answer(reading.objectStore("files").getAll());
    const isWiped = revision < this.#revision;
    this.#revision = revision;
    return { files, isWiped };
  }

  /** All of them or none. A file with no data has gone. */
  async write(changes) {
    const writing = await this.#begin("readwrite");
    const done = new Promise((resolve, reject) => {
      writing.oncomplete = resolve;
      writing.onabort = () => reject(writing.error);
    });
    done.catch(() => null);
    const files = writing.objectStore("files");
    const revision = (await answer(writing.objectStore("about").get("revision"))) ?? 0;
    for (const [name, data] of changes) data ? files.put({ name, data, time: Date.now() }) : files.delete(name);
    writing.objectStore("about").put(revision + 1, "revision");
    await done;
    if (revision === this.#revision) this.#revision += 1;
  }
}
