// Connects Jupyter's own widget manager to the worker, which stands in for a kernel.

/** Runs the script, which is a bundle of named AMD modules, and returns its manager class. */
function managerIn(script) {
  const made = { module: { uri: import.meta.url } };
  const modules = {};
  const take = (name) => (made[name] ??= modules[name].make(...modules[name].needs.map(take)));
  window.define = (name, needs, make) => (modules[name] = { needs, make });
  return new Promise((resolve, reject) => {
    const tag = Object.assign(document.createElement("script"), { src: URL.createObjectURL(script) });
    tag.onload = resolve;
    tag.onerror = () => reject(Error("The widgets' script would not run."));
    document.head.append(tag);
  }).then(() => take("@jupyter-widgets/html-manager").HTMLManager);
}

const MOST_BYTES = 2_000_000; // Python is told a file's true size, and refuses one that is larger than this.

/** Turns an uploaded file into text, so that it can travel in a JSON message. */
function asHex(buffer) {
  const bytes = new Uint8Array(buffer.buffer ?? buffer).subarray(0, MOST_BYTES);
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function connect(script, send) {
  const manager = new (await managerIn(script))();
  // Cache the classes, because loadClass checks versions again for every widget.
  const classes = new Map();
  const loadClass = manager.loadClass.bind(manager);
  manager.loadClass = (...name) => classes.get(`${name}`) ?? classes.set(`${name}`, loadClass(...name)).get(`${name}`);
  const comms = new Map();
  let count = 0;

  const commFor = (id) => ({
    comm_id: id,
    on_msg(receive) { this.receive = receive; },
    on_close(closed) { this.closed = closed; },
    close() {},
    send(data, callbacks, metadata, buffers = []) {
      const message = { id: String(++count), comm: id, data, buffers: buffers.map(asHex), time: Date.now() };
      send(JSON.stringify(message));
      // Report idle at once, or the model would hold keystrokes back and let a click overtake them.
      queueMicrotask(() => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } }));
      return message.id;
    },
  });

  async function receive({ type, comm: id, data, cause }) {
    const message = { content: { comm_id: id, data }, parent_header: { msg_id: cause }, buffers: [] };
    if (type === "comm_open") {
      comms.set(id, commFor(id));
      await manager.handle_comm_open(comms.get(id), { ...message, metadata: { version: "2.1.0" } });
    } else if (type === "comm_msg") {
      await comms.get(id)?.receive(message);
    } else {
      comms.get(id)?.closed(message);
      comms.delete(id);
    }
  }

  return {
    async receive(messages) {
      for (const message of messages) await receive(message).catch(console.error);
    },
    async show(id, place) {
      await manager.display_view(manager.create_view(await manager.get_model(id)), place);
    },
  };
}
