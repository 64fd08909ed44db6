// Starts Pyodide in a worker, for the pages, the decks and JupyterLite alike.
import { fetchingFrom, markAsLoaded } from "./patches.js";

const here = (name) => new URL(name, import.meta.url).href;
const plainFetch = fetch.bind(self);
const PATIENCE = 45; // seconds without a byte, after which a download has failed

/**
 * `soon` names the packages to download along with Python; the rest come at their first import.
 * `report` is told {megabytes, fraction} during the download, and {package} for a later one.
 */
export async function startPython(soon, report, options = {}) {
  const settings = await (await checked(here("packages.json"))).json();
  const indexURL = here(settings.pyodide);
  const store = await openStore(settings.version, report);
  const core = new Map();
  for (const name of ["pyodide-lock.json", "pyodide.asm.wasm", "python_stdlib.zip"]) {
    const url = indexURL + name;
    const packed = settings.gzip && name.endsWith(".wasm");
    core.set(url, packed ? store.get({ url: `${url}.gzip` }).then(unpack) : store.get({ url }));
  }
  const lock = await new Response(await core.get(`${indexURL}pyodide-lock.json`)).json();

  const packages = {
    ...located(settings.packages, Object.keys(settings.packages), here("./")),
    ...located(lock.packages, settings.fromPyodide, indexURL),
  };
  delete packages.pytz; // pandas does without it, but imports it if it can
  const early = located(packages, soon, "");
  delete early.fonttools; // matplotlib needs it only to write a PDF
  const wheels = Object.entries(packages).map(async ([name, wheel]) => {
    wheel.bytes = await (name in early ? store.get(wheel) : store.kept(wheel));
  });

  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const starting = fetchingFrom(core, () => loadPyodide({ ...options, indexURL }));
  const [pyodide, finder] = await Promise.all([starting, source("on_demand.py"), ...core.values(), ...wheels]);
  store.forgetOlder(Object.values(packages));
  markAsLoaded(pyodide, Object.keys(packages));
  run(pyodide, finder).get("install")((module) => {
    const provides = ({ imports }) => imports.some((name) => name.replace("-", "_") === module);
    const name = Object.keys(packages).find((name) => provides(packages[name]));
    if (!name) return undefined;
    try {
      const bytes = packages[name].bytes ?? store.getNow(name, packages[name]);
      delete packages[name];
      return bytes;
    } catch (error) {
      return `${packages[name].url}: ${error.message}`;
    }
  });
  return pyodide;
}

export const source = async (name) => (await checked(here(name))).text();

/** Runs Python source apart from the student's variables, and returns the names it defines. */
export function run(pyodide, code) {
  const globals = pyodide.toPy({});
  pyodide.runPython(code, { globals });
  return globals;
}

/** The named packages and all that they depend on, each with its address. */
function located(packages, names, folder, found = {}) {
  for (const name of names.map((name) => name.replaceAll("_", "-"))) {
    if (found[name] || !packages[name]) continue;
    found[name] = { ...packages[name], url: folder + packages[name].file_name };
    located(packages, packages[name].depends, folder, found);
  }
  return found;
}

const through = async (stream, filter) => new Uint8Array(await new Response(stream.pipeThrough(filter)).arrayBuffer());
const unpack = (bytes) => through(new Response(bytes).body, new DecompressionStream("gzip"));

async function checked(url, cache = "no-cache", signal) {
  const response = await plainFetch(url, { cache, signal });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

/** Downloads a file once and keeps it, whatever the host's headers say. */
async function openStore(version, report) {
  // There is no cache over plain HTTP or in some private windows.
  const cache = await self.caches?.open(`statkit ${here("./")}`).catch(() => undefined);
  const key = ({ url, sha256 }) => new URL(`${url}?${sha256 ?? version}`).href;
  const stalled = new AbortController();
  let [asked, done, received, timer] = [0, 0, 0];

  function count(bytes) {
    // Ticks are counted, since the clock also runs while Python holds the worker or the lid is shut.
    let ticks = 0;
    clearInterval(timer);
    if (done < asked) timer = setInterval(() => ++ticks > PATIENCE && stalled.abort(), 1000);
    report({ megabytes: Math.round((received += bytes) / 1e6), fraction: done / asked });
  }

  /** Only what is whole is kept: a hotel's login page must not become NumPy for good. */
  async function keep(file, bytes) {
    if (!cache) return;
    const digest = file.sha256 && new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    const hex = digest && Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    if (hex !== file.sha256 || bytes[0] === "<".charCodeAt(0)) throw new Error(`${file.url}: damaged`);
    cache.put(key(file), new Response(new Blob([bytes]))).catch(console.warn); // a full disk
  }

  async function kept(file) {
    const response = await cache?.match(key(file));
    return response && new Uint8Array(await response.arrayBuffer());
  }

  async function get(file) {
    asked += 1;
    count(0);
    let bytes = await kept(file);
    if (!bytes) {
      const { body } = await checked(file.url, cache ? "no-store" : "no-cache", stalled.signal);
      const transform = (chunk, onward) => (count(chunk.length), onward.enqueue(chunk));
      bytes = await through(body, new TransformStream({ transform }));
      await keep(file, bytes);
    }
    done += 1;
    count(0);
    return bytes;
  }

  /** An import cannot wait for a promise, so this one blocks the worker. */
  function getNow(name, file) {
    report({ package: name });
    try {
      const request = new XMLHttpRequest();
      request.open("GET", key(file), false);
      Object.assign(request, { responseType: "arraybuffer", timeout: 10_000 * PATIENCE }).send();
      if (request.status !== 200) throw new Error(request.status);
      const bytes = new Uint8Array(request.response);
      keep(file, bytes).catch(console.warn);
      return bytes;
    } finally {
      report({ package: null });
    }
  }

  async function forgetOlder(packages) {
    const current = (url) => url.endsWith(`?${version}`) || packages.map(key).includes(url);
    for (const { url } of (await cache?.keys()) ?? []) if (!current(url)) cache.delete(url);
  }

  return { kept, get, getNow, forgetOlder };
}
