// Jupyter's own widget manager, talking to the worker where it would talk to a kernel.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as controls from "@jupyter-widgets/controls";
import "@jupyter-widgets/controls/css/labvariables.css";
import "@jupyter-widgets/controls/css/widgets-base.css";
import { Widget } from "@lumino/widgets";
import anywidget from "./anywidget.js";

const MODULES = { "@jupyter-widgets/base": base, "@jupyter-widgets/controls": controls, anywidget: anywidget(base) };

export class Manager extends ManagerBase {
  #comms = new Map();
  #unanswered = [];
  #queue = Promise.resolve();

  constructor(worker) {
    super();
    this.worker = worker;
  }

  async loadClass(name, module) {
    return MODULES[module][name];
  }

  async show(id, element) {
    await this.#queue;
    const view = await this.create_view(await this.get_model(id));
    Widget.attach(view.luminoWidget, element);
  }

  // As with a kernel, each message is dealt with fully before the next.
  receive(text, buffers) {
    this.#queue = this.#queue.then(() => this.#deliver(JSON.parse(text), buffers)).catch(console.error);
  }

  // A widget holds back its next change until Python has dealt with the last.
  answered() {
    const callbacks = this.#unanswered.shift();
    this.#queue = this.#queue.then(() => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } }));
  }

  #deliver({ type, id, data, metadata }, buffers) {
    const message = { content: { comm_id: id, data }, metadata, buffers: buffers.map((bytes) => new DataView(bytes.buffer)) };
    if (type === "comm_open") return this.handle_comm_open(this.#open(id), message);
    const comm = this.#comms.get(id);
    if (type === "comm_msg") return comm?.onMessage(message);
    this.#comms.delete(id);
    return comm?.onClose(message);
  }

  #open(id) {
    const comm = {
      comm_id: id,
      on_msg: (handler) => { comm.onMessage = handler; },
      on_close: (handler) => { comm.onClose = handler; },
      close: () => {},
      send: (data, callbacks, _metadata, buffers = []) => {
        this.#unanswered.push(callbacks);
        this.worker.postMessage({ type: "widget", id, data: JSON.stringify(data), buffers: buffers.map(asBytes) });
        return base.uuid();
      },
    };
    this.#comms.set(id, comm);
    return comm;
  }
}

function asBytes(buffer) {
  return ArrayBuffer.isView(buffer) ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength) : new Uint8Array(buffer);
}
