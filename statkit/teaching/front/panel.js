// An explorer's controls, picture and handles. Python draws and decides; this passes events on.
// Any host can mount it: docs/explorers.md has the protocol.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TRACING_PAPER = '<svg class="statkit-trace" viewBox="0 0 1 1" preserveAspectRatio="none"><path/></svg>';
const REACH = 24; // pixels around a handle that count as hitting it

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Each kind of field returns its element, and how to make it show a value.
const FIELDS = {
  slider({ label, low, high, step, log }, set) {
    const [along, back] = log ? [Math.log10, (power) => 10 ** power] : [Number, Number];
    const ends = { min: along(low), max: along(high) + step / 1e6, step };
    const range = make("input", { type: "range", ariaLabel: label, ...ends });
    const box = make("input", { type: "text", ariaLabel: label, size: 5, placeholder: "?" });
    let typing = false;
    range.oninput = () => (range.classList.remove("statkit-unset"), set(back(range.value)));
    // A click at the low end of a slider that has no value yet moves nothing, so it is no input.
    range.onclick = () => range.matches(".statkit-unset") && range.oninput();
    box.oninput = () => (typing = true);
    box.onchange = () => ((typing = false), set(box.value));
    const show = (value, text = "") => {
      range.value = along(value ?? low);
      range.classList.toggle("statkit-unset", value === undefined);
      if (!typing) range.ariaValueText = box.value = text;
    };
    const showText = (text) => typing || (box.value = text ?? "");
    return { parts: [make("span", {}, label), range, box], show, showText };
  },
  choice({ label, options }, set) {
    const name = `statkit-${Math.random()}`;
    const radios = options.map(([value]) => make("input", { type: "radio", name, value }));
    const labels = radios.map((radio, i) => make("label", {}, radio, options[i][1]));
    const group = make("div", { role: "radiogroup", ariaLabel: label }, ...labels);
    group.onchange = (event) => set(event.target.value);
    const show = (value) => radios.forEach((radio) => (radio.checked = radio.value === value));
    return { parts: [make("span", {}, label), group], show };
  },
  menu({ label, options }, set) {
    const items = options.map(([value, text]) => make("option", { value }, text));
    const menu = make("select", { ariaLabel: label, onchange: () => set(menu.value) }, ...items);
    return { parts: [make("span", {}, label), menu], show: (value) => (menu.value = value) };
  },
  toggle({ label }, set) {
    const box = make("input", { type: "checkbox", onchange: () => set(box.checked) });
    return { parts: [make("label", {}, box, label)], show: (value) => (box.checked = value) };
  },
  button({ label }, set) {
    let clicks;
    const button = make("button", { onclick: () => set(++clicks) }, label);
    return { parts: [button], show: (value) => (clicks = value) };
  },
  commit({ label, again }, set) {
    let answered;
    const button = make("button", { onclick: () => set(!answered) });
    const show = (value) => (button.textContent = (answered = value) ? again : label);
    return { parts: [button], show };
  },
  note: ({ label }) => ({ parts: [make("span", {}, label)], show() {} }),
};

export function mount(el, { spec, frame, image }, host) {
  const picture = make("img", { alt: spec.alt, draggable: false });
  const reset = make("button", { className: "statkit-reset", onclick: () => tell({ reset: true }) }, "↺");
  const stage = make("div", { className: "statkit-stage" }, picture, reset);
  const form = make("div", { className: "statkit-fields" });
  const readout = make("div", { role: "status" });
  const problem = make("div", { role: "alert" });
  const root = make("div", { className: "statkit-explorer mathjax_ignore" });
  root.classList.toggle("statkit-guess", Boolean(spec.guess));
  root.style.setProperty("--natural-width", `${spec.width}px`);
  root.style.setProperty("--shape", spec.width / spec.height);
  if (host.offline && spec.guess) root.style.setProperty("--result", `url(data:image/png;base64,${spec.guess.result.png})`);
  root.append(form, stage, readout, problem);
  el.append(root);

  const fields = spec.fields.map((field) => {
    const made = FIELDS[field.kind](field, (value) => tell({ set: { [field.name]: value } }));
    const row = make("div", { className: `statkit-${field.kind}` }, ...made.parts);
    form.append(row);
    return { ...made, row, name: field.name };
  });

  // One message is on its way at a time. What happens meanwhile goes in the next, and is drawn once.
  let waiting = [];
  let busy = false;
  let drag = null;
  async function tell(event) {
    if (host.offline && spec.guess && answerOffline(event) && !busy) return;
    waiting.push(event);
    if (busy) return;
    root.ariaBusy = busy = true;
    try {
      while (waiting.length) {
        const answer = await host.send({ events: waiting.splice(0) });
        // A guess that was refused must not be followed by the result.
        if (spec.guess && answer.frame.error) waiting = [];
        if (!waiting.length) trace((pen = "")); // Python has drawn it
        show(answer);
      }
    } catch (error) {
      waiting = [];
      show({ frame: { ...frame, error: error.message } });
    }
    root.ariaBusy = busy = false;
  }

  function show(next) {
    const wasAnswered = frame.values.answered;
    ({ frame } = next);
    if (next.image !== undefined) showPicture(next.image);
    readout.textContent = frame.lines.join("\n");
    problem.textContent = frame.error ?? "";
    for (const field of fields) {
      // A field that the student has moved on since must not be pulled back.
      if (waiting.some((event) => field.name in (event.set ?? {}))) {
        field.showText?.(frame.texts[field.name]);
      } else field.show(frame.values[field.name], frame.texts[field.name]);
    }
    showHandles();
    reset.hidden = !(reset.title = reset.ariaLabel = frame.reset ?? "");
    if (!spec.guess) return;
    const { answered } = frame.values;
    for (const input of fields[0].row.querySelectorAll("input")) input.disabled = answered;
    if (frame.saved) host.save?.(frame.saved);
    if (answered || wasAnswered) unfold(answered);
  }

  function showPicture(source) {
    const old = picture.src;
    const empty = typeof source !== "string" && !source?.byteLength;
    picture.style.visibility = empty ? "hidden" : "";
    if (empty) return;
    const isAddress = typeof source === "string";
    picture.src = isAddress ? source : URL.createObjectURL(new Blob([source], { type: "image/jpeg" }));
    URL.revokeObjectURL(old);
  }

  // Guesses

  const unfolded = new WeakSet();
  function unfold(open) {
    const page = root.closest(".jp-Notebook") ?? root.getRootNode();
    for (const answer of page.querySelectorAll(`.statkit-answer-${spec.name}`)) {
      if (unfolded.has(answer) === open) continue; // the reader may have folded it again
      unfolded[open ? "add" : "delete"](answer);
      answer.open = open;
    }
  }

  const opening = { frame, image };
  let pen = ""; // what has been sketched but not yet drawn by Python
  function trace(path, [left, bottom, right, top] = [0, 1, 1, 0]) {
    if (!host.offline || !spec.guess) return;
    if (!stage.querySelector("svg")) picture.insertAdjacentHTML("afterend", TRACING_PAPER);
    stage.querySelector("path").setAttribute("d", path);
    stage.querySelector("svg").style.clipPath = `rect(${[top, right, bottom, left].map((at) => `${100 * at}%`).join(" ")})`;
  }

  /** Python has drawn some guesses in advance. A number lies between two of them. */
  function outline(guess) {
    const { outlines = [], reply } = spec.guess;
    const next = outlines.findIndex(({ at }, i) => (reply ? i && at >= guess : at === guess));
    const [from, to] = [outlines[reply ? next - 1 : next], outlines[next]];
    if (!to) return null;
    const share = reply ? (guess - from.at) / (to.at - from.at) : 0;
    const between = (a, b = a) => a.split(" ").map((x, i) => x * (1 - share) + (b.split(" ")[i] ?? x) * share);
    const path = from.lines.map((line, i) => `M${between(line, to.lines[i])}h0`).join("");
    return { path, box: between(from.box), handle: between(from.handle, to.handle) };
  }

  /** The number that a handle is dragged or nudged to. */
  function dragged({ path, nudge }) {
    const { low, high, step } = spec.fields[0];
    const steps = Array.from({ length: 1.001 + (high - low) / step }, (_, i) => +(low + i * step).toFixed(9));
    const off = (guess) =>
      nudge
        ? Math.abs((frame.values.guess ?? low) + step * (nudge[0] - nudge[1]) - guess)
        : Math.hypot(...outline(guess).handle.map((at, i) => at - path.at(-1)[i]));
    return { guess: steps.reduce((best, guess) => (off(guess) < off(best) ? guess : best)) };
  }

  function answerOffline(event) {
    const { replies, reply, result, outlines } = spec.guess;
    if (event.path && !reply) return trace((pen += `${"grab" in event || !pen ? "M" : "L"}${event.path}h0`)), host.fromDisk;
    const changes = event.set ?? event.restore ?? (reply && outlines && dragged(event));
    if (!changes) return false;
    if (frame.values.answered && changes.answered === false) trace((pen = ""));
    const values = { ...frame.values, ...changes };
    const guessed = values.guess !== undefined;
    if (guessed && !reply && !replies[values.guess]) return false; // a sketch needs Python
    if (guessed && reply) {
      values.guess = Number(String(values.guess).trim().replace(",", ".").replace("−", "-") || NaN);
      const { low, high } = spec.fields[0];
      if (!(low <= values.guess && values.guess <= high)) {
        return show({ frame: { ...frame, error: spec.guess.refusal } }), true;
      }
    }
    const next = { ...opening.frame, values, texts: { guess: String(values.guess ?? "") } };
    const drawn = guessed && outline(values.guess);
    if (drawn) {
      trace(drawn.path, drawn.box);
      next.handles = next.handles.map((handle) => ({ ...handle, x: drawn.handle[0], y: drawn.handle[1] }));
    }
    if (values.answered) {
      const line = replies[values.guess] ?? reply?.replace("{guess}", values.guess);
      Object.assign(next, { handles: [], lines: guessed ? [line] : result.lines });
      if (guessed) next.saved = values;
    }
    show({ frame: next, image: values.answered ? `data:image/png;base64,${result.png}` : image });
    return true;
  }

  if (spec.guess) {
    // The result needs a guess.
    fields[1].row.addEventListener("click", (event) => {
      if (frame.values.answered || busy || pen || "guess" in frame.values) return;
      event.stopPropagation();
      problem.textContent ||= spec.guess.missing;
    }, true);
  }

  // Handles

  const buttons = [];
  const isOneOfMany = (handle) => handle.kind === "pick" || handle.kind === "sketch";
  const put = (button, [x, y]) => Object.assign(button.style, { left: `${100 * x}%`, top: `${100 * y}%` });

  function showHandles() {
    const { handles } = frame;
    buttons.splice(handles.length).forEach((button) => button.remove());
    handles.forEach((handle, i) => {
      if (!buttons[i]) {
        const tabIndex = isOneOfMany(handle) && handles[i - 1]?.kind === handle.kind ? -1 : 0;
        buttons[i] = make("button", { tabIndex, onkeydown: (event) => press(event, i) });
        stage.append(buttons[i]);
      }
      const button = Object.assign(buttons[i], { ariaLabel: handle.label });
      button.className = `statkit-handle statkit-handle-${handle.kind}`;
      button.title = isOneOfMany(handle) ? handle.label : `${handle.label}. ${spec.hint}`;
      if (handle.kind === "pick") button.ariaPressed = handle.chosen;
      if (drag?.index !== i || handle.kind === "sketch") put(button, [handle.x, handle.y]);
    });
    stage.classList.toggle("statkit-sketching", handles[0]?.kind === "sketch");
  }

  function press(event, index) {
    const handle = frame.handles[index];
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && (handle.kind === "pick" || (handle.kind === "sketch" && arrow[0]))) {
      const row = [...buttons.keys()].filter((i) => frame.handles[i].kind === handle.kind);
      row.sort((a, b) => frame.handles[a].x - frame.handles[b].x);
      buttons[row[row.indexOf(index) + arrow[0] + arrow[1]]]?.focus();
    } else if (arrow) {
      for (let i = event.shiftKey ? 5 : 1; i--; ) tell({ grab: index, nudge: arrow });
    } else if (handle.kind === "pick" && [" ", "Enter"].includes(event.key) && !event.shiftKey) {
      tell({ grab: index, path: [[handle.x, handle.y]] });
    } else return;
    event.preventDefault();
  }

  function placeOf(event, [dx, dy] = [0, 0]) {
    const box = picture.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width + dx, (event.clientY - box.y) / box.height + dy];
  }

  stage.onpointerdown = (event) => {
    if (!frame.handles.length || event.button || drag || event.target === reset) return;
    const [x, y] = placeOf(event);
    const { width, height } = picture.getBoundingClientRect();
    const distances = frame.handles.map((h) => Math.hypot((h.x - x) * width, (h.y - y) * height));
    const index = distances.indexOf(Math.min(...distances));
    const handle = frame.handles[index];
    const hit = distances[index] <= REACH;
    // Beside a handle a finger scrolls the page, while a mouse fetches the nearest one.
    if (!hit && handle.kind !== "sketch" && (handle.kind === "pick" || event.pointerType === "touch")) return;
    event.preventDefault();
    stage.setPointerCapture(event.pointerId);
    buttons[index].focus({ preventScroll: true, focusVisible: false });
    const offset = hit && handle.kind !== "sketch" ? [handle.x - x, handle.y - y] : [0, 0];
    drag = { index, handle, offset, from: event };
    if (handle.kind !== "pick") tell({ grab: index, path: [placeOf(event, offset)] });
  };
  stage.onpointermove = (event) => {
    if (event.pointerId !== drag?.from.pointerId) return;
    const { index, handle, offset } = drag;
    const [x, y] = placeOf(event, offset);
    const within = (share) => Math.min(Math.max(share, 0), 1);
    const to = [handle.kind === "y" ? handle.x : within(x), handle.kind === "x" ? handle.y : within(y)];
    if (handle.kind !== "sketch" && buttons[index]) put(buttons[index], to);
    if (handle.kind !== "pick") tell({ path: [to] });
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    if (event.pointerId !== drag?.from.pointerId) return;
    const { index, handle, offset, from } = drag;
    drag = null;
    if (handle.kind === "pick" && event.type === "pointerup") {
      const moved = Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) > 8;
      tell({ grab: index, path: [[handle.x, handle.y], ...(moved ? [placeOf(event, offset)] : [])] });
    }
    if (!busy) showHandles();
  };

  // A notebook or a deck would take the arrows and letters as its own shortcuts.
  function keepKey(event) {
    if (!root.contains(event.target)) return false;
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const ours = !(ctrlKey || metaKey || (shiftKey && key === "Enter") || /^(Escape|Page)/.test(key));
    event.target.toggleAttribute("data-lm-suppress-shortcuts", ours); // Notebook 7 listens first
    return ours;
  }
  addEventListener("keydown", keepKey, true);
  root.onkeydown = (event) => void (keepKey(event) && event.stopPropagation());

  // The picture shrinks until the whole explorer fits the window. It never grows back for a
  // shorter read-out, which would move it under the pointer.
  let taken = 0;
  const sizes = new ResizeObserver(() => {
    if (drag || !stage.offsetWidth) return;
    taken = Math.max(taken, Math.min(form.offsetHeight + readout.offsetHeight, 200));
    root.style.setProperty("--taken", `${taken}px`);
  });
  sizes.observe(form);

  show(opening);
  if (host.saved && !frame.saved) tell({ restore: host.saved });
  return {
    picture,
    reveal: (answered) => answered === frame.values.answered || tell({ set: { answered } }),
    pageChanged: () => frame.values.answered && spec.guess && unfold(true),
    remove() {
      sizes.disconnect();
      removeEventListener("keydown", keepKey, true);
      URL.revokeObjectURL(picture.src);
      root.remove();
    },
  };
}
