// Jupyter's own widget manager, with the worker in the place of a kernel.

/** The script is a bundle of named AMD modules, of which three are needed. */
function managerIn(script) {
  const made = { module: { uri: import.meta.url } };
  const recipes = {};
  const take = (name) => (made[name] ??= recipes[name].make(...recipes[name].needs.map(take)));
  window.define = (name, needs, make) => (recipes[name] = { needs, make });
  return new Promise((resolve, reject) => {
    const tag = Object.assign(document.createElement("script"), { src: URL.createObjectURL(script) });
    tag.onload = resolve;
    tag.onerror = () => reject(Error("The widgets' script would not run."));
    document.head.append(tag);
  }).then(() => take("@jupyter-widgets/html-manager").HTMLManager);
}

export async function connect(script, send) {
  const manager = new (await managerIn(script))();
  // Its own way checks versions afresh for every widget.
  const classes = new Map();
  const loadClass = manager.loadClass.bind(manager);
  manager.loadClass = (...name) => classes.get(`${name}`) ?? classes.set(`${name}`, loadClass(...name)).get(`${name}`);
  const comms = new Map();
  let count = 0;

  const commFor = (id) => ({
    comm_id: id,
    on_msg(hear) { this.hear = hear; },
    on_close(closed) { this.closed = closed; },
    close() {},
    send(data, callbacks) {
      const message = { id: String(++count), comm: id, data, time: Date.now() };
      send(JSON.stringify(message));
      // Idle at once, or the model would hold keystrokes back and let a click overtake them.
      queueMicrotask(() => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } }));
      return message.id;
    },
  });

  async function hear({ type, comm: id, data, cause }) {
    const message = { content: { comm_id: id, data }, parent_header: { msg_id: cause }, buffers: [] };
    if (type === "comm_open") {
      comms.set(id, commFor(id));
      await manager.handle_comm_open(comms.get(id), { ...message, metadata: { version: "2.1.0" } });
    } else if (type === "comm_msg") {
      await comms.get(id)?.hear(message);
    } else {
      comms.get(id)?.closed(message);
      comms.delete(id);
    }
  }

  return {
    async hear(messages) {
      for (const message of messages) await hear(message).catch(console.error);
    },
    async show(id, place) {
      await manager.display_view(manager.create_view(await manager.get_model(id)), place);
    },
  };
}
