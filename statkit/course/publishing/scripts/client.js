// Python in a worker, started at the first request and anew after a failed download.
class Python {
  notice = new Notice();
  waiting = new Map();
  count = 0;

  constructor(site) {
    this.address = new URL("python/worker.js", site);
  }

  ask(request, packages) {
    if (location.protocol === "file:") return Promise.reject(new Error(WORDS.fromDisk));
    return new Promise((resolve, reject) => {
      const message = { id: ++this.count, request: { ...request, language: WORDS.language }, packages };
      this.waiting.set(message.id, { message, resolve, reject });
      if (this.worker) this.worker.postMessage(message);
      else this.start();
    });
  }

  start() {
    this.notice.progress({});
    this.worker = new Worker(this.address, { type: "module" });
    this.worker.onerror = () => this.offerAgain();
    this.worker.onmessage = ({ data }) => this.receive(data);
    for (const { message } of this.waiting.values()) this.worker.postMessage(message);
  }

  receive({ id, progress, error, download, reply, image }) {
    if (progress) return this.notice.progress(progress);
    if (error) console.warn(error);
    if (download) return this.offerAgain();
    const { resolve, reject } = this.waiting.get(id);
    this.waiting.delete(id);
    this.notice.hide();
    if (error) reject(new Error(error.trim().split("\n").at(-1)));
    else resolve({ reply, image });
  }

  stop() {
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker = void this.worker.terminate();
  }

  async offerAgain() {
    this.stop();
    await this.notice.ask(WORDS.failed, WORDS.again);
    if (!this.worker) this.start();
  }
}
