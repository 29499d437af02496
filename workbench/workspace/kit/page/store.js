// Keeps the playtester's files in IndexedDB.
//
// A host such as itch.io serves every designer's kit from one origin, and each upload from a new path. So format 2 files
// everything under an owner: the workspace's id and the address for logs. Format 1 had no owners. Its database is read
// but never changed or upgraded, because a kit that uses it may still be online.
const FORMAT = 2;
const TABLES = ["files", "revisions"];

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function formatOneFiles(game) {
  const opening = indexedDB.open(`workbench-kit ${game}`);
  opening.onupgradeneeded = () => opening.transaction.abort(); // It does not exist, and must not be created.
  let database;
  try {
    database = await resultOf(opening);
    return await resultOf(database.transaction("files").objectStore("files").getAll());
  } catch (error) {
    if (["AbortError", "NotFoundError"].includes(error?.name)) return [];
    throw error;
  } finally {
    database?.close();
  }
}

export class Store {
  #kit;
  #owner;
  #database;
  #revision = null; // the latest one that this tab has read in full

  constructor(kit) {
    this.#kit = kit;
    this.#owner = [kit.id, kit.sendTo];
  }

  async #begin(mode) {
    try {
      return this.#database.transaction(TABLES, mode, { durability: "strict" });
    } catch {
      // The database is not open yet, or the browser closed it while the tab slept.
      const opening = indexedDB.open(`workbench-kits ${this.#kit.recipe.game}`, FORMAT);
      opening.onupgradeneeded = () => {
        opening.result.createObjectStore("files", { keyPath: ["owner", "name"] }).createIndex("owner", "owner");
        opening.result.createObjectStore("revisions");
      };
      this.#database = await resultOf(opening);
      this.#database.onversionchange = () => this.#database.close();
      return this.#database.transaction(TABLES, mode, { durability: "strict" });
    }
  }

  /** Returns all of this kit's files, or null if no other tab or visit has written since the last call. */
  async readIfChanged() {
    const reading = await this.#begin("readonly");
    const revision = (await resultOf(reading.objectStore("revisions").get(this.#owner))) ?? 0;
    if (revision === this.#revision) return null;
    const files = await resultOf(reading.objectStore("files").index("owner").getAll(this.#owner));
    const isWiped = revision < this.#revision;
    this.#revision = revision;
    return { files, isWiped };
  }

  /** Returns every kit's files for this game, each with its `source`, which claims.py explains. */
  async readEveryKit() {
    const files = await resultOf((await this.#begin("readonly")).objectStore("files").getAll());
    return [...files, ...(await formatOneFiles(this.#kit.recipe.game))].map(({ name, data, time, owner }) => {
      return { name, data, time, source: this.#sourceOf(owner), sendTo: owner?.[1] ?? "" };
    });
  }

  #sourceOf(owner) {
    if (!owner) return "unknown";
    const [hasOurId, hasOurAddress] = owner.map((part, at) => part === this.#owner[at]);
    if (hasOurId && hasOurAddress) return "own";
    return hasOurId || (hasOurAddress && this.#kit.sendTo) ? "similar" : "other";
  }

  /** Writes all the changes or none. A file with no data is deleted. */
  async write(changes) {
    const writing = await this.#begin("readwrite");
    const done = new Promise((resolve, reject) => {
      writing.oncomplete = resolve;
      writing.onabort = () => reject(writing.error);
    });
    done.catch(() => null);
    const [files, revisions] = TABLES.map((table) => writing.objectStore(table));
    const owner = this.#owner;
    const revision = (await resultOf(revisions.get(owner))) ?? 0;
    for (const [name, data] of changes) data ? files.put({ owner, name, data, time: Date.now() }) : files.delete([owner, name]);
    revisions.put(revision + 1, owner);
    await done;
    if (revision === this.#revision) this.#revision += 1;
  }
}
