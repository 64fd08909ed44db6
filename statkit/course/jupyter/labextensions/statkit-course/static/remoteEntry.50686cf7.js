// The course's extension for JupyterLab and JupyterLite. It uses public interfaces only, and has no build.
// Browsers keep this file for a year, so its name holds its digest; a test gives the new one.
// Each job stands alone: if a new JupyterLab breaks one, the rest and the notebook still work.
(() => {
  const open = new Set(); // the contexts of the open notebooks
  let shared, actions; // the modules that JupyterLab shares, and its NotebookActions
  const course = model => model.getMetadata("statkit") ?? {};
  const codeCells = model => [...model.cells].filter(cell => cell.type === "code");

  // A kernel writes its name and version into the notebook, which is no change of the student's.
  function stayUnchanged({ model }) {
    model.metadataChanged.connect((_, { key }) => {
      const kernels = key === "kernelspec" || key === "language_info";
      if (kernels && !model.dirty) queueMicrotask(() => (model.dirty = false));
    });
  }

  // Opening a notebook must not run what anyone has written in it, so only such lines are run.
  const SETUP = new RegExp(
    "^(import (numpy as np|pandas as pd|statkit as sk)" +
      "|from statkit\\.teaching[\\w.]* import (\\([\\w\\s,]+\\)|[\\w ,]+)" +
      '|sk\\.set_language\\("\\w+"\\)|use_course_style\\(\\))$',
    "gm",
  );

  function runUnseen(kernel, code) {
    const quiet = { silent: true, store_history: false, stop_on_error: false, allow_stdin: false };
    kernel?.requestExecute({ code, ...quiet }).done.catch(() => {});
  }

  // A new kernel gets the lesson's imports, so that an explorer's cell can be run first.
  function importAhead(panel) {
    const { model, sessionContext } = panel;
    let restarting = false;
    const run = () => {
      const code = codeCells(model)[0]?.sharedModel.getSource().match(SETUP)?.join("\n");
      if (code && panel.isVisible) runUnseen(sessionContext.session?.kernel, code);
    };
    sessionContext.kernelChanged.connect(run);
    sessionContext.statusChanged.connect((_, status) => {
      if (restarting && status === "idle") run();
      restarting = status.endsWith("restarting") || (restarting && status !== "idle");
    });
  }

  // Calls `action` with a cell, just before it is sent to the kernel.
  function beforeEachRun(panel, action) {
    const scheduled = (_, { notebook, cell }) => notebook === panel.content && action(cell.model);
    actions.executionScheduled.connect(scheduled, panel);
  }

  // One stray key turns code into text, and half of a split cell would be undeletable.
  function keepCellKinds({ model }) {
    const mend = () => {
      const { code = {} } = course(model).delivered;
      [...model.cells].forEach((cell, place) => {
        const isOwn = cell.type === "code" && !(cell.id in code);
        if (isOwn && cell.getMetadata("deletable") === false) cell.deleteMetadata("deletable");
        if (cell.type === "code" || !(cell.id in code)) return;
        const { id, source, metadata } = cell.toJSON();
        model.sharedModel.deleteCell(place);
        model.sharedModel.insertCell(place, { id, source, cell_type: "code", metadata: { ...metadata, trusted: true } });
      });
    };
    model.cells.changed.connect(() => setTimeout(() => model.isDisposed || mend()));
    mend();
  }

  // An emptied cell gets its code back, and an answer its check. No error stops another cell.
  function forgiveSlips(panel) {
    beforeEachRun(panel, cell => {
      const code = course(panel.model).delivered.code?.[cell.id] ?? "";
      const [check] = code.match(/^exercises\..*\.check\(.*/m) ?? [];
      const source = cell.sharedModel.getSource().trimEnd();
      if (code && !source) cell.sharedModel.setSource(code);
      else if (check && !source.includes(".check(")) cell.sharedModel.setSource(`${source}\n${check}`);
      const tags = cell.getMetadata("tags") ?? [];
      if (!tags.includes("raises-exception")) cell.setMetadata("tags", [...tags, "raises-exception"]);
    });
  }

  // The cells that were skipped are run first, unless the notebook came from somebody else.
  function catchUp(panel) {
    beforeEachRun(panel, ({ id }) => {
      const cells = codeCells(panel.model);
      if (!cells.every(cell => cell.trusted || cell.id === id)) return;
      const sources = JSON.stringify(cells.map(cell => [cell.id, cell.sharedModel.getSource()]));
      const module = '__import__("importlib").import_module("statkit.course.jupyter.catching_up")';
      const code = `${module}.catch_up(get_ipython(), ${sources}, ${JSON.stringify(id)})`;
      runUnseen(panel.sessionContext.session?.kernel, code);
    });
  }

  // An open notebook takes in what another window or program has saved, and keeps its own changes.
  function shareWork({ context, model, content: view }, app) {
    if (model.nbformatMinor < 5) return; // its cells have no ids
    const { contents, serverSettings } = app.serviceManager;
    const others = new BroadcastChannel(`statkit-saved ${serverSettings.baseUrl}`);
    const work = cell => cell && JSON.stringify([cell.source, cell.metadata.statkit?.saved]);
    const byId = () => new Map(model.toJSON().cells.map(cell => [cell.id, cell]));
    let [base, saving, queue] = [byId(), null, Promise.resolve()];

    async function newer(options) {
      const file = await contents.get(context.path, { ...options, hash: true });
      const mark = context.contentsModel.hash && file.hash ? "hash" : "last_modified";
      return file[mark] !== context.contentsModel[mark] && file;
    }

    async function takeIn() {
      if (context.isDisposed || !(await newer({ content: false }))) return;
      const { content } = await newer({ content: true, type: "notebook" });
      if (!content || content.cells.every(cell => work(cell) === work(saving?.get(cell.id)))) return;
      if (saving) await backUp(content); // Jupyter is asking whether to overwrite it
      const [old, active, { last_modified }] = [base, view.activeCellIndex, context.contentsModel];
      let mine = byId(); // the student may go on typing until the file has been read
      const typed = () => queueMicrotask(() => context.contentsModel.last_modified === last_modified && (mine = byId()));
      model.contentChanged.connect(typed);
      await context.revert().finally(() => model.contentChanged.disconnect(typed));
      base = byId();
      model.dirty = Boolean(saving);
      let place = 0;
      for (const [id, cell] of mine) {
        const at = [...model.cells].findIndex(each => each.id === id);
        if (at >= 0) place = at + 1;
        if ([old, base].some(cells => work(cells.get(id)) === work(cell))) continue;
        // Where both have written in a cell, this window's version comes below the other's.
        const both = at >= 0 && ![old.get(id)?.source, cell.source].includes(base.get(id).source);
        if (both) Object.assign(cell, { id: undefined }).metadata.deletable = true;
        else if (at >= 0) model.sharedModel.deleteCell(--place);
        model.sharedModel.insertCell(place++, cell);
      }
      view.scrollToItem((view.activeCellIndex = active)).catch(() => {});
    }

    async function backUp(content) {
      const name = context.path.replace(/^.*\/|\.ipynb$/g, "");
      const folder = context.path.replace(/([^/]*\/)?[^/]*$/, "backups");
      const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
      await contents.get(folder).catch(() => contents.save(folder, { type: "directory" }));
      await contents.save(`${folder}/${name}.${time}.ipynb`, { type: "notebook", format: "json", content });
    }

    const next = step => (queue = queue.then(step).catch(console.warn));
    context.saveState.connect((_, state) => {
      if (state === "completed") (base = saving ?? byId()), others.postMessage(0);
      saving = state === "started" ? byId() : null;
      if (saving) next(takeIn);
    });
    const arrive = (others.onmessage = context.statkitTakeIn = () => next(takeIn)); // the site calls it too
    const leave = () => next(() => void (model.dirty && !saving && context.save()));
    const ended = new AbortController();
    addEventListener("focus", arrive, { signal: ended.signal });
    addEventListener("blur", leave, { signal: ended.signal });
    context.disposed.connect(() => (ended.abort(), others.close()));
  }

  // A lesson opens at the cell that was run last. Once finished or updated, it opens at the top.
  function keepPlace(panel, app) {
    const { content, context } = panel;
    const key = `statkit-place ${app.serviceManager.serverSettings.baseUrl}${context.path}`;
    const mark = id => `${course(context.model).delivered.version} ${id}`;
    const last = localStorage.getItem(key);
    beforeEachRun(panel, ({ id }) => localStorage.setItem(key, mark(id)));
    const cell = codeCells(context.model).slice(1, -1).find(cell => mark(cell.id) === last);
    if (!cell?.executionCount) return;
    // Cells are drawn one by one and then change height, so it takes more than one scroll.
    inView(app, panel).then(() => {
      let scrolls = 8;
      const timer = setInterval(() => {
        const index = panel.isDisposed ? -1 : content.widgets.findIndex(each => each.model === cell);
        if (index < 0 || !scrolls) return giveWay();
        if (!content.widgets[index].node.isConnected) return;
        content.activeCellIndex = index;
        content.activeCell.node.scrollIntoView({ block: "center" });
        scrolls--;
      }, 200);
      const giveWay = () => clearInterval(timer);
      for (const event of ["wheel", "pointerdown", "keydown"]) {
        panel.node.addEventListener(event, giveWay, { capture: true, once: true });
      }
      beforeEachRun(panel, giveWay);
    });
  }

  // The conclusion of a guess that has been made is open, as it was left.
  function reopenConclusions({ content, context }) {
    const guessed = codeCells(context.model)
      .flatMap(cell => Object.entries(cell.getMetadata("statkit")?.saved ?? {}))
      .filter(([, state]) => state?.answered);
    const waiting = new Set(guessed.map(([name]) => name));
    const page = new MutationObserver(() => {
      for (const name of waiting) {
        const answers = [...content.node.getElementsByClassName(`statkit-answer-${name}`)];
        for (const answer of answers) answer.open = true;
        if (answers.length) waiting.delete(name);
      }
      if (!waiting.size) page.disconnect();
    });
    page.observe(content.node, { childList: true, subtree: true });
  }

  // VS Code and Colab save an explorer's widget, an error here, and its state with the output.
  function adoptOutputs({ model }) {
    const dirty = model.dirty;
    for (const cell of codeCells(model)) {
      cell.outputs.toJSON().forEach((output, index) => {
        const { live, saved = {} } = output.metadata?.statkit ?? {};
        if (Object.values(saved).some(Boolean)) cell.setMetadata("statkit", { saved });
        const { "application/vnd.jupyter.widget-view+json": view, ...data } = output.data ?? {};
        if (view && live) cell.outputs.set(index, { ...output, data });
      });
    }
    model.dirty = dirty;
  }

  // A lesson that is only looked at has a kernel only while it is in view.
  function kernelWhileNeeded(panel, app) {
    const { sessionContext, path } = panel.context;
    const sessions = app.serviceManager.sessions;
    if (!sessions.isReady || [...sessions.running()].some(each => each.path === path)) return;
    let used = false;
    let resting = false;
    const step = async () => {
      if (used || panel.isDisposed) return;
      const kernel = sessionContext.session?.kernel;
      if (kernel?.status === "idle" && !panel.isVisible) {
        await kernel.requestKernelInfo(); // stopped amid the imports, it would print a traceback
        if (used || panel.isVisible) return;
        resting = true;
        await sessionContext.shutdown();
      } else if (resting && panel.isVisible) {
        resting = false;
        if (!kernel) await sessionContext.startKernel();
      }
    };
    let queue = sessionContext.ready;
    const tend = () => (queue = queue.then(step).catch(console.warn));
    whenTabChanges(app, panel, tend);
    sessionContext.statusChanged.connect(tend);
    sessionContext.kernelChanged.connect((_, { newValue }) =>
      newValue?.anyMessage.connect((_, { msg }) => (used ||= msg.content.store_history === true)),
    );
    panel.disposed.connect(() => {
      if (!used && ![...open].some(other => other.path === path)) sessions.stopIfNeeded(path);
    });
  }

  const inView = (app, panel) =>
    new Promise(done => whenTabChanges(app, panel, () => panel.isVisible && done()));

  function whenTabChanges(app, panel, action) {
    app.shell.currentChanged?.connect(action);
    panel.disposed.connect(() => app.shell.currentChanged?.disconnect(action));
    action();
  }

  async function readProgress(app, path) {
    const asText = { type: "file", format: "text", content: true }; // spares the server's checks
    const file = await app.serviceManager.contents.get(path, asText);
    const live = [...open].find(context => context.path === path && context.isReady)?.model;
    const stored = typeof file.content === "string" ? JSON.parse(file.content) : file.content;
    const { cells, metadata } = live?.toJSON() ?? stored;
    const correct = cells
      .flatMap(cell => cell.outputs ?? [])
      .map(output => output.metadata?.statkit)
      .filter(check => check?.status === "correct")
      .map(check => check.exercise.split(".").pop());
    const { exercises } = metadata.statkit.delivered;
    const begun = correct.length || cells.some(cell => cell.execution_count);
    return {
      solved: exercises.filter(name => correct.includes(name)).length,
      total: exercises.length,
      worked: live?.dirty ? Date.now() : begun ? Date.parse(file.last_modified) : 0,
    };
  }

  function showProgress(panel, app) {
    const { lessons, latest } = course(panel.model).page;
    let progress = [];
    const draw = () => {
      const newest = Math.max(1, ...progress.map(lesson => lesson?.worked ?? 0));
      panel.content.node.querySelectorAll("tbody td:last-child").forEach((place, row) => {
        if (!progress[row]) return;
        const { solved, total, worked } = progress[row];
        const marks = `${solved === total ? " ✓" : ""}${worked === newest ? ` ← ${latest}` : ""}`;
        const text = ` ${solved} / ${total}${marks}`;
        if (place.textContent === text) return;
        const bar = Object.assign(document.createElement("progress"), { max: total, value: solved });
        place.replaceChildren(bar, text);
      });
    };
    new MutationObserver(draw).observe(panel.content.node, { childList: true, subtree: true });
    whenTabChanges(app, panel, async () => {
      if (!panel.isVisible) return;
      const folder = panel.context.path.replace(/[^/]*$/, "");
      const read = name => readProgress(app, folder + name).catch(() => null);
      progress = await Promise.all(lessons.map(read));
      draw();
    });
  }

  function withoutKernel({ sessionContext }) {
    const none = { shouldStart: false, canStart: false, autoStartDefault: false };
    sessionContext.kernelPreference = { ...sessionContext.kernelPreference, ...none };
  }

  // A notebook that is renamed without an ending would open as raw text.
  async function keepEnding(contents, { type, oldValue, newValue }) {
    if (type !== "rename" || !oldValue.path.endsWith(".ipynb")) return;
    if (/\.([a-z]+|[\w-]{36})$/.test(newValue.path)) return; // Jupyter overwrites by way of a UUID
    let free = `${newValue.path}.ipynb`;
    for (let n = 2; await contents.get(free, { content: false }).catch(() => null); n++) free = `${newValue.path} (${n}).ipynb`;
    await contents.rename(newValue.path, free);
  }

  const IN_A_LESSON = [importAhead, kernelWhileNeeded, keepCellKinds, forgiveSlips, catchUp, keepPlace, reopenConclusions];

  async function attend(app, panel, context) {
    const jobs = open.has(context) ? [] : [adoptOutputs, shareWork];
    open.add(context);
    context.disposed.connect(() => open.delete(context));
    await context.ready;
    const { delivered, page } = course(context.model);
    if (delivered) jobs.push(stayUnchanged, ...(codeCells(context.model).length ? IN_A_LESSON : [withoutKernel]));
    if (page) jobs.push(showProgress);
    for (const job of jobs) {
      try {
        job(panel, app);
      } catch (error) {
        console.error(`statkit: JupyterLab has changed what ${job.name} uses.`, error);
      }
    }
  }

  const plugin = {
    id: "statkit-course:plugin",
    autoStart: true,
    activate(app) {
      const [notebooks] = Object.values(shared?.["@jupyterlab/notebook"] ?? {});
      Promise.resolve(notebooks?.get()).then(load => (actions = load?.().NotebookActions));
      const createNew = (panel, context) => void attend(app, panel, context);
      app.docRegistry.addWidgetExtension("Notebook", { createNew });
      app.serviceManager.contents.fileChanged.connect(keepEnding);
    },
  };
  // What JupyterLab expects of a prebuilt extension.
  const init = modules => void (shared = modules);
  const container = { init, get: async () => () => ({ __esModule: true, default: plugin }) };
  (window._JUPYTERLAB ??= {})["statkit-course"] = container;
})();
