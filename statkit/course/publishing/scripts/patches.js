// All that the site does to JupyterLite beyond its public interface. A patch that no longer fits
// leaves the stock behaviour, and tests/course/test_site_patches.py says what has changed.
let modules; // those that JupyterLab shares with its extensions

/** What JupyterLab expects of a prebuilt extension. */
function register(plugin) {
  const init = (shared) => void (modules = shared);
  (window._JUPYTERLAB ??= {})["statkit-browser"] = { init, get: async () => () => plugin };
}

function around(object, name, replacement) {
  const stock = object?.[name]?.bind(object);
  if (stock) object[name] = (...given) => replacement(stock, ...given);
}

/** JupyterLab reads its settings from the page, after this script has run. */
function configure(locale, channel) {
  try {
    const element = document.getElementById("jupyter-config-data");
    const config = JSON.parse(element.textContent);
    const kernel = config.litePluginSettings["@jupyterlite/pyodide-kernel-extension:kernel"];
    kernel.loadPyodideOptions.channel = channel;
    config.settingsOverrides["@jupyterlab/translation-extension:plugin"] = { locale };
    element.textContent = JSON.stringify(config);
  } catch (error) {
    console.warn(error);
  }
}

/** A kernel that starts before the service worker is active never comes up, or has no files. */
async function filesWithinReach(app) {
  if (!navigator.serviceWorker) return; // plain HTTP
  const [shared] = Object.values(modules["@jupyterlite/apputils"]);
  await (
    await app.resolveRequiredService((await shared.get())().IServiceWorkerManager)
  ).ready;
  const { installing, waiting, active } = await navigator.serviceWorker.getRegistration();
  const worker = installing ?? waiting ?? active;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((done) => worker.addEventListener("statechange", done, { once: true }));
  }
}

function startKernelsSafely(app) {
  around(app.serviceManager.sessions, "startNew", async (start, options, ...rest) => {
    await filesWithinReach(app).catch(console.warn);
    // JupyterLite would take sv/07-splines for en/07-splines, by its name, and stop that one's kernel.
    return start({ ...options, name: options.path }, ...rest);
  });
}

/** Waits for `action(path)` before a notebook is read in order to be shown. */
function beforeOpening(contents, action) {
  around(contents, "get", async (get, path, options) => {
    if (options?.type === "notebook" && options.content) await action(path);
    const file = await get(path, options);
    // A Jupyter server joins the lines of an output. JupyterLite would show commas between them.
    for (const { data = {} } of file.content?.cells?.flatMap((cell) => cell.outputs ?? []) ?? [])
      for (const type in data) if (!type.endsWith("json")) data[type] = [data[type]].flat().join("");
    return file;
  });
}

/** So that Jupyter never has to ask whether to overwrite what another tab has saved. */
function aroundSaving(context) {
  const inTurn = (job) => navigator.locks?.request(`statkit ${SITE} saving`, job) ?? job(); // plain HTTP has no locks
  around(context, "save", (save) => inTurn(async () => (await context.statkitTakeIn?.(), save())));
}

/** Offers an uploaded notebook or JSON file to `claim(blob)`. It is saved only if that declines. */
function beforeUploading(contents, claim) {
  const begun = new Map(); // a large file comes in chunks 1, 2, …, -1
  around(contents, "save", async (save, path, options) => {
    if (options?.format !== "base64" || !/\.(ipynb|json)$/.test(path)) return save(path, options);
    const { chunk = 1, content, ...rest } = options;
    const bytes = (chunk === 1 ? "" : begun.get(path)) + atob(content);
    if (options.chunk > 0) return (begun.set(path, bytes), { ...rest, path });
    begun.delete(path);
    const claimed = await claim(new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]));
    return claimed ? { ...rest, path } : save(path, { ...rest, content: btoa(bytes) });
  });
}

/** Waits for `action(path)` before a file or folder is deleted, or reverted to a checkpoint. */
function beforeDiscarding(contents, action) {
  for (const name of ["delete", "restoreCheckpoint"]) {
    around(contents, name, (discard, path, ...rest) => action(path).then(() => discard(path, ...rest)));
  }
}

/** When each of a folder's files was published. Without this list, all count as the student's. */
async function publishedTimes(folder) {
  const list = fetch(new URL(`run/api/contents/${folder}/all.json`, SITE)).then((file) => file.json());
  const { content = [] } = await list.catch(() => ({}));
  return new Map(content.map((file) => [file.path, file.last_modified]));
}

function addToTopBar(element) {
  (document.getElementById("jp-top-panel") ?? document.body).append(element);
}
