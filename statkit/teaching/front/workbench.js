// The workbench. Python writes the HTML and decides; this passes on what the student does.
// workbench/session.py has the protocol.

const PIECE = 2 ** 20; // bytes; a Jupyter server drops a message of over 10 MB without a word
const PATIENCE = 60_000; // milliseconds for one piece

export function mount(el, { spec, frame }, host) {
  const root = document.createElement("div");
  root.className = "statkit-workbench mathjax_ignore";
  const status = Object.assign(document.createElement("p"), { role: "status" });
  el.append(root);
  const parts = {};
  const unsent = new Map(); // the student's text, by field, until Python has it
  let saved = host.saved;
  let queue = Promise.resolve();
  let jobs = 0;
  let choosing, timer;

  function show(next) {
    for (const [name, html] of Object.entries(next.parts ?? {})) {
      parts[name] ??= { element: root.appendChild(document.createElement("div")) };
      const part = parts[name];
      // The student's text is ahead of Python's, so it is written only when a state comes back.
      if (part.html === html || (name === "writing" && part.typedIn)) continue;
      const focused = part.element.querySelector(":focus");
      const typing = focused?.type === "text" && focused.value !== focused.dataset.sent && focused.value !== focused.defaultValue;
      part.element.innerHTML = part.html = html;
      const again = [...part.element.querySelectorAll("[name]")].find((each) => each.name === focused?.name);
      if (again && typing) again.value = focused.value;
      again?.focus({ preventScroll: true });
    }
  }

  function save() {
    const words = { ...saved?.words, ...Object.fromEntries(unsent) };
    if (saved) host.save?.({ ...saved, words });
  }

  async function send(message, bytes) {
    const answer = await host.send(message, bytes);
    show(answer.frame);
    if (answer.frame.saved) (saved = answer.frame.saved), save();
    if (answer.frame.error) throw new Error(answer.frame.error);
    return answer;
  }

  // One job at a time, in order. It says how it goes beside the control that started it.
  function run(control, job) {
    const part = Object.values(parts).find((each) => each.element.contains(control));
    const say = (text, role = "status") => {
      (part?.element ?? root).after(Object.assign(status, { textContent: text ?? "", role }));
    };
    if (control?.matches("button, select, [type=file]")) say(spec.working);
    root.ariaBusy = ++jobs > 0;
    queue = queue
      .then(() => job(say))
      .then((said) => say(said), (error) => say(error.message, "alert"))
      .finally(() => (root.ariaBusy = --jobs > 0));
  }

  async function transfer(blob, about, say) {
    const inTime = (promise) =>
      Promise.race([promise, new Promise((_, fail) => setTimeout(fail, PATIENCE, new Error(spec.stalled)))]);
    await inTime(send({ begin: blob.size, ...about }));
    for (let offset = 0; offset < blob.size; offset += PIECE) {
      say(`${spec.working} ${Math.round((100 * offset) / blob.size)}%`);
      await inTime(send({ offset }, await blob.slice(offset, offset + PIECE).arrayBuffer()));
    }
    say(spec.working);
  }

  async function sendWords() {
    const words = [...unsent];
    if (words.length) await send({ set: words.map(([field, text]) => [["words", field], text]) });
    for (const [field, text] of words) if (unsent.get(field) === text) unsent.delete(field);
  }

  async function handIn(say) {
    await sendWords();
    const { cells = [], place = null } = host.notebook?.() ?? {};
    await transfer(new Blob([JSON.stringify(cells)]), {}, say);
    const { frame, image } = await send({ hand_in: place });
    const href = URL.createObjectURL(new Blob([image], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: frame.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), PATIENCE);
    return frame.said;
  }

  const set = (control, value) =>
    run(control, async () => void (await send({ set: [[JSON.parse(control.name), value]] })));

  root.onclick = ({ target }) => {
    if (!target.matches("button")) return;
    const [name] = JSON.parse(target.name);
    if (name === "upload") (choosing = true), root.querySelector("[type=file]").click();
    else if (name === "hand_in") run(target, handIn);
    else set(target, true);
  };
  root.addEventListener("cancel", () => (choosing = false));

  root.onchange = ({ target }) => {
    if (target.type === "file") {
      const [file] = target.files;
      choosing = false;
      if (!file) return;
      run(target, async (say) => {
        await transfer(file, { name: file.name }, say).finally(() => (target.value = ""));
        await send({ upload: file.name });
      });
    } else if (target.type === "checkbox") set(target, target.checked);
    else if (target.matches("select")) set(target, JSON.parse(target.value));
    else if (!parts.writing.element.contains(target)) set(target, (target.dataset.sent = target.value));
  };

  // Text goes into the notebook at once, even if the kernel is busy.
  root.oninput = ({ target }) => {
    if (!parts.writing.element.contains(target)) return;
    parts.writing.typedIn = true;
    unsent.set(JSON.parse(target.name)[1], target.value);
    save();
    clearTimeout(timer);
    timer = setTimeout(run, saved ? 500 : 0, target, sendWords);
  };

  // The notebook would take letters and arrows as its own shortcuts. Saving stays with it.
  function keepKey({ target, key, ctrlKey, metaKey }) {
    const ours = !(key === "Escape" || (key === "s" && (ctrlKey || metaKey)));
    if (root.contains(target)) target.toggleAttribute("data-lm-suppress-shortcuts", ours);
    return ours;
  }
  addEventListener("keydown", keepKey, true);
  root.onkeydown = (event) => void (keepKey(event) && event.stopPropagation());

  show(frame);
  if (saved || !frame.parts) run(null, async () => void (await send(saved ? { restore: saved } : {})));
  return {
    isAhead: () => unsent.size, // of the state that Python has
    isInUse: () => jobs || choosing || unsent.size || root.querySelector(":is([type=text], textarea, select):focus"),
    remove() {
      clearTimeout(timer);
      removeEventListener("keydown", keepKey, true);
      root.remove();
      status.remove();
    },
  };
}
