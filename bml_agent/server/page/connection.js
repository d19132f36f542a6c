// The WebSocket to the server. It reconnects, and what is sent meanwhile waits.

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

export class Connection {
  #address;
  #handlers;
  #socket = null;
  #outbox = [];
  #retryMs = FIRST_RETRY_MS;
  #timer;

  /** `onOpen` may send what has to come first. `onLost` is called only for a connection that was open. */
  constructor(address, { onMessage, onOpen, onLost }) {
    this.#address = new URL(address);
    this.#address.protocol = this.#address.protocol.replace("http", "ws");
    this.#handlers = { onMessage, onOpen, onLost };
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    const socket = (this.#socket = new WebSocket(this.#address));
    let wasOpen = false;
    socket.onopen = () => {
      wasOpen = true;
      const waiting = this.#outbox.splice(0);
      this.#handlers.onOpen();
      this.#outbox.push(...waiting);
      this.#flush();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "done") this.#retryMs = FIRST_RETRY_MS; // A server that is full only sends an error.
      this.#handlers.onMessage(message);
    };
    socket.onclose = ({ reason }) => {
      this.#timer = setTimeout(() => this.open(), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
      if (wasOpen) this.#handlers.onLost(reason);
    };
  }

  send(message) {
    this.#outbox.push({ message });
    this.#flush();
  }

  /** Send a message that is still being made. Later ones wait for it; if it fails, they go without it. */
  async sendLater(promise) {
    const place = { isPending: true };
    this.#outbox.push(place);
    try {
      place.message = await promise;
    } finally {
      place.isPending = false;
      this.#flush();
    }
  }

  forgetUnsent() {
    this.#outbox = [];
  }

  close() {
    clearTimeout(this.#timer);
    this.forgetUnsent();
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  #flush() {
    while (this.isOpen && this.#outbox.length && !this.#outbox[0].isPending) {
      const { message } = this.#outbox.shift();
      if (message) this.#socket.send(JSON.stringify(message));
    }
  }
}
