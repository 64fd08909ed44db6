// The site's extension for JupyterLite: its buttons and notices.
const query = new URLSearchParams(location.search);
const asked = query.get("path")?.split("/")[0];
if (asked in LANGUAGES) localStorage.setItem(`statkit ${SITE} language`, asked);
const WORDS = LANGUAGES[localStorage.getItem(`statkit ${SITE} language`)] ?? Object.values(LANGUAGES)[0];
const DOWNLOADS = `statkit ${Math.random()}`; // the channel on which this tab's kernels report
let python;

function showDownloads(app) {
  const notice = new Notice();
  new BroadcastChannel(DOWNLOADS).onmessage = async ({ data: { progress, ready, failed } }) => {
    if (ready || (progress?.package === null && notice.once)) {
      notice.once = true;
      notice.hide();
    } else if (failed) {
      await notice.ask(WORDS.failed, WORDS.again);
      await saveAll(app);
      location.reload();
    } else notice.progress(progress);
  };
}

function saveAll(app) {
  const documents = [...app.shell.widgets("main")].filter(({ context }) => context?.model.dirty);
  return Promise.all(documents.map(({ context }) => context.save()));
}

/** Saves at each pause, since Jupyter's autosave waits ten times as long as the last one took. */
function keepSaved(context) {
  let timer;
  const save = () => !context.isDisposed && context.model.dirty && context.save();
  context.model.contentChanged.connect(() => (clearTimeout(timer), (timer = setTimeout(save, 500))));
  aroundSaving(context);
}

/** Python is stopped afterwards, since it takes much memory. Tells whether all went well. */
async function merging(job, ifNot) {
  const done = await job.then(() => true, console.error);
  if (!python.waiting.size) python.stop();
  if (!done) python.notice.ask(ifNot, WORDS.close);
  return done;
}

/** Tells whether the file held a student's work. */
async function receive(app, file) {
  const work = await unpack(file);
  if (!work) return false;
  const done = await merging(
    saveAll(app).then(() => takeIn(app.serviceManager.contents, work)),
    WORDS.notTaken,
  );
  new BroadcastChannel(`statkit-saved ${app.serviceManager.serverSettings.baseUrl}`).postMessage(0);
  if (!done) return true;
  const path = work.statkit_work ? `${WORDS.language}/course.ipynb` : Object.keys(work.files)[0];
  // The course page counts the solved exercises as it is opened.
  for (const panel of [...app.shell.widgets("main")])
    if (panel.context?.path.endsWith("/course.ipynb")) panel.dispose();
  await app.commands.execute("docmanager:open", { path });
  python.notice.ask(WORDS.taken, WORDS.close);
  return true;
}

function offerWork(app) {
  const notice = new Notice();
  notice.element.style = "inset: 32px 8px auto auto; transform: none; max-width: min(94vw, 28em)";
  const seen = `statkit ${SITE} storage explained`;
  const close = () => (notice.hide(), localStorage.setItem(seen, "yes"));
  const downloadAll = async () => {
    await saveAll(app);
    const href = URL.createObjectURL(await pack(app.serviceManager.contents));
    make("a", { href, download: `statkit-${new Date().toLocaleDateString("sv")}.json` }).click();
  };
  const choose = () => {
    const onchange = async ({ target }) => {
      close();
      if (!(await receive(app, target.files[0]))) python.notice.ask(WORDS.notWork, WORDS.close);
    };
    make("input", { type: "file", onchange }).click();
  };
  const downloadOne = () => saveAll(app).then(() => app.commands.execute("docmanager:download"));
  const choices = [
    [WORDS.downloadAll, downloadAll],
    [WORDS.takeIn, choose],
    [WORDS.download, downloadOne],
    [WORDS.close, close],
  ];
  const explain = () =>
    notice.show(WORDS.storage, ...choices.map(([textContent, onclick]) => make("button", { textContent, onclick })));
  addToTopBar(make("button", { className: "statkit-work", textContent: WORDS.myWork, onclick: explain }));
  if (query.has("work") || !localStorage.getItem(seen)) explain();
}

/** The address names the notebook in view, so that a reload or a bookmark comes back to it. */
function followNotebook(app) {
  const name = () => {
    const path = app.shell.currentWidget?.context?.path;
    if (path) history.replaceState(null, "", `?${new URLSearchParams({ path })}`);
  };
  app.shell.currentPathChanged.connect(name);
  name();
  if (!asked) app.commands.execute("docmanager:open", { path: `${WORDS.language}/course.ipynb` });
}

/** The list of files would fill a phone, so it stays shut until the student touches the side bar. */
function foldFiles({ shell }) {
  const fold = () => shell.leftCollapsed || shell.collapseLeft();
  shell.layoutModified.connect(fold);
  const touched = ({ target }) => target.closest(".jp-SideBar") && shell.layoutModified.disconnect(fold);
  addEventListener("pointerdown", touched, true);
  fold();
}

function activate(app) {
  const { contents } = app.serviceManager;
  python = new Python(SITE);
  document.head.append(
    make("link", { rel: "stylesheet", href: new URL(`${WORDS.language}/_static/notice.css`, SITE) }),
  );
  showDownloads(app);
  startKernelsSafely(app);
  beforeOpening(contents, (path) => merging(merge(contents, path), WORDS.notMerged));
  beforeUploading(contents, (file) => receive(app, file));
  beforeDiscarding(contents, async (path) => {
    if (await backUpNotebooks(contents, path)) python.notice.ask(WORDS.backedUp, WORDS.close);
  });
  app.docRegistry.addWidgetExtension("Notebook", { createNew: (_panel, context) => keepSaved(context) });
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id === "notebook:interrupt-kernel") python.notice.ask(WORDS.cannotStop, WORDS.close);
  });
  document.addEventListener("visibilitychange", () => saveAll(app));
  addEventListener("blur", () => saveAll(app));
  navigator.storage?.persist(); // asks the browser not to clear it when the disk fills
  app.restored.then(() => {
    followNotebook(app);
    offerWork(app);
    if (innerWidth < 760) foldFiles(app);
  });
}

configure(WORDS.locale, DOWNLOADS);
register({ id: "statkit-browser:plugin", autoStart: true, activate });
