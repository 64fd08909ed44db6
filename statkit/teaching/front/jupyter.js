// Hosts `mount`, which is put in front of this file, as an anywidget.
//
// A saved widget is an error message once its kernel is gone. So where the host lends its notebook,
// as JupyterLab, Notebook 7 and JupyterLite do, the output is turned into a still picture at once,
// and the live panel stands in front of it. Any other host shows an ordinary widget.

const VIEW = "application/vnd.jupyter.widget-view+json";

function open(el, model, more) {
  const latest = () => ({ ...model.get("latest"), frame: JSON.parse(model.get("latest").frame) });
  const send = (message, attached) =>
    new Promise((resolve) => {
      const id = Math.random();
      model.on("change:latest", function arrived() {
        if (model.get("latest").id !== id) return;
        model.off("change:latest", arrived);
        resolve(latest());
      });
      model.send({ id, message: JSON.stringify(message) }, undefined, attached ? [attached] : []);
    });
  return mount(el, { spec: model.get("spec"), ...latest() }, { send, ...more });
}

function findOutput(model) {
  for (const cell of model.widget_manager?.context?.model?.cells ?? []) {
    for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
      const output = cell.outputs.get(index);
      if (output.metadata.statkit?.live === model.get("token")) return { cell, index, output };
    }
  }
}

function liveInNotebook(model, context) {
  const { name, width, height } = model.get("spec");
  const mark = `statkit-still-${model.get("token")}`;
  const el = document.createElement("div");
  el.className = "statkit-live jp-OutputArea-output";
  let panel, timer, unsaved, justRun, ended;

  function write(data) {
    const { cell, index } = findOutput(model) ?? {};
    const html = `<div class="${mark}">${data["text/html"]}</div>`;
    const metadata = { statkit: { live: model.get("token") }, "image/png": { alt: data["text/plain"] } };
    cell?.outputs.set(index, { output_type: "display_data", data: { ...data, "text/html": html }, metadata });
  }

  function keepPicture() {
    clearTimeout(timer);
    const { still, frame } = model.get("latest");
    if (!unsaved || !still || !panel) return;
    let png = still["image/png"];
    if (png === "") {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
      pen.drawImage(panel.picture, 0, 0, width, height);
      png = canvas.toDataURL().split(",")[1];
      unsaved = !panel.picture.complete;
      if (unsaved) return keepSoon();
      still["text/html"] = still["text/html"].replace('base64,"', `base64,${png}"`);
      still["image/png"] = png;
    }
    unsaved = false;
    write(still);
    const { saved } = JSON.parse(frame);
    if (saved && !panel.isAhead?.()) save(saved);
  }

  function keepSoon() {
    unsaved = true;
    clearTimeout(timer);
    timer = setTimeout(keepPicture, 400);
  }

  function save(state) {
    const { cell } = findOutput(model) ?? {};
    const kept = cell?.getMetadata("statkit") ?? {};
    cell?.setMetadata("statkit", { ...kept, saved: { ...kept.saved, [name]: state } });
  }

  function notebook() {
    const place = [...context.model.cells].indexOf(findOutput(model)?.cell);
    return { cells: context.model.toJSON().cells, place };
  }

  // The output may come before or after the widget, and JupyterLab draws it when it sees fit.
  const stills = document.getElementsByClassName(mark);
  function attach() {
    if (ended || el.isConnected) return;
    const found = findOutput(model);
    if (!found) return;
    if (VIEW in found.output.data) {
      const { [VIEW]: _view, ...data } = found.output.data;
      justRun = true;
      write(data);
    }
    const still = stills[0]?.closest(".jp-OutputArea-output");
    if (!still) return;
    still.after(el);
    const saved = found.cell.getMetadata("statkit")?.saved?.[name];
    panel ??= open(el, model, { save, saved, notebook });
    // After a reload the kernel may be ahead of the file.
    const shown = model.get("latest").still?.["text/plain"];
    if (shown !== findOutput(model).output.data["text/plain"]) keepSoon();
    if (justRun) bringIntoView(el);
    justRun = false;
  }
  const attachSoon = () => queueMicrotask(attach);
  const page = new MutationObserver(() => (attach(), panel?.pageChanged?.()));
  page.observe(document.body, { childList: true, subtree: true });

  const onSave = (_context, state) => state === "started" && keepPicture();
  const onStatus = (_session, status) => /restarting|dead|terminating/.test(status) && end();
  const signals = [
    [context.model.contentChanged, attachSoon],
    [context.saveState, onSave],
    [context.sessionContext.statusChanged, onStatus],
    [context.sessionContext.kernelChanged, end],
    [context.disposed, end],
  ];
  for (const [signal, slot] of signals) signal.connect(slot);
  model.on("change:latest", keepSoon);
  attach();

  function end() {
    ended = true;
    if (!context.isDisposed) keepPicture();
    clearTimeout(timer);
    page.disconnect();
    for (const [signal, slot] of signals) signal.disconnect(slot);
    panel?.remove();
    panel = null;
    el.remove();
  }
  return end;
}

// Here only the kernel can change the saved picture. That draws the widget anew, so it waits until
// the student has left.
function liveAsWidget(model, el) {
  const panel = open(el, model);
  let unsaved = false;
  model.on("change:latest", () => (unsaved = true));
  function leave(event) {
    if (!unsaved || event.buttons || el.contains(event.relatedTarget) || panel.isInUse?.()) return;
    unsaved = false;
    model.send({ keep: true });
  }
  el.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && leave(event));
  el.addEventListener("focusout", (event) => el.matches(":hover") || leave(event));
  return panel.remove;
}

// Shift+Enter scrolls on to the next cell, past the controls.
function bringIntoView(el) {
  const cell = el.closest(".jp-Cell");
  if (![cell, cell?.nextElementSibling].some((each) => each?.matches(".jp-mod-active"))) return;
  const scroll = () => el.scrollIntoView({ block: "nearest" });
  for (const delay of [0, 150, 400]) setTimeout(scroll, delay);
}

const HIDE_STILL = `.jp-OutputArea-output:has(+ .statkit-live) { display: none !important; }
.statkit-live { scroll-margin: 6px; font-size: var(--jp-content-font-size1); }`;

export default {
  initialize({ model }) {
    const context = model.widget_manager?.context;
    if (!context?.model?.cells) return;
    const style = Object.assign(document.createElement("style"), { textContent: HIDE_STILL });
    document.head.append(style);
    const end = liveInNotebook(model, context);
    return () => (end(), style.remove());
  },
  render({ model, el }) {
    if (!findOutput(model)) return liveAsWidget(model, el);
  },
};
