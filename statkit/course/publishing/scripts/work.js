// A student's work: brought up to date, packed in one file, and taken in without harming any other.
const BACKUPS = "backups";
const ON_PAGES = `statkit ${SITE.pathname}`; // how the keys of live.js begin
const readStored = (contents, path) => contents.get(path, { content: true, format: "json" });
const textOf = (cell) => [cell.source].flat().join("");
const stamp = (notebook) => notebook?.metadata?.statkit?.delivered ?? {};
const inLanguage = (key) => Object.keys(LANGUAGES).some((code) => key.startsWith(`${code}/`));
const backupOf = (path) => `${BACKUPS}/${new Date().toISOString().replace(/\D/g, "")}-${path.replaceAll("/", "-")}`;
const workIn = (cell) => JSON.stringify([textOf(cell), cell.metadata?.statkit?.saved]);

async function write(contents, path, content, format = "json") {
  for (const { index } of path.matchAll("/")) {
    const folder = path.slice(0, index);
    await contents.get(folder).catch(() => contents.save(folder, { type: "directory" }));
  }
  await contents.save(path, { type: "file", format, content });
}

/** Merges the lesson at `path` with the published one, and with `others`, its other copies. */
async function merge(contents, path, others = []) {
  const { content: mine, last_modified } = await readStored(contents, path).catch(() => ({}));
  const name = stamp(mine).name ?? path;
  if (!mine || !LESSONS.includes(name) || path.startsWith(`${BACKUPS}/`)) return;
  const shipped = await (await fetch(new URL(`run/files/${name}`, SITE), { cache: "no-cache" })).json();
  const present = new Set(mine.cells.filter((cell) => textOf(cell).trim()).map(({ id }) => id));
  const whole = shipped.cells.every(({ id }) => present.has(id));
  if (whole && !others.length && stamp(mine).version === stamp(shipped).version) return;
  const copy = backupOf(name);
  const backup = "../".repeat(path.split("/").length - 1) + copy;
  const { reply } = await python.ask({ mine, shipped, others, backup }, ["statkit-course"]);
  // The student may have gone on working while Python started.
  if ((await contents.get(path)).last_modified !== last_modified) return merge(contents, path, others);
  await write(contents, copy, mine);
  await write(contents, path, reply);
}

async function* ownFiles(contents, folder = "") {
  const published = await publishedTimes(folder);
  for (const { path, type, last_modified } of (await contents.get(folder, { content: true })).content) {
    if (type !== "directory" && published.get(path) !== last_modified) yield path;
    if (type === "directory" && path !== BACKUPS) yield* ownFiles(contents, path);
  }
}

/** The browser has no wastebasket. Tells whether there was a notebook at or under `place`. */
async function backUpNotebooks(contents, place) {
  let found = false;
  for await (const path of ownFiles(contents)) {
    if (!path.endsWith(".ipynb") || !`${path}/`.startsWith(`${place}/`)) continue;
    const { content } = await readStored(contents, path).catch(() => ({})); // it may be damaged
    if (content) await write(contents, backupOf(path), content);
    found ||= Boolean(content);
  }
  return found;
}

/** No name in it holds the site's address, so the work can move to another. */
async function pack(contents) {
  const work = { statkit_work: 1, pages: {}, files: {} };
  for (const [key, value] of Object.entries(localStorage)) {
    const name = key.slice(ON_PAGES.length);
    if (key.startsWith(ON_PAGES) && inLanguage(name)) work.pages[name] = value;
  }
  for await (const path of ownFiles(contents)) {
    const { format, content } = await contents.get(path, { content: true });
    work.files[path] = { format, content };
  }
  return new Blob([JSON.stringify(work)], { type: "application/json" });
}

/** The work in a packed file or in a downloaded lesson. Any other file gives nothing. */
async function unpack(file) {
  const content = await new Response(file).json().catch(() => null);
  if (content?.statkit_work === 1) return content;
  const { name } = stamp(content);
  if (LESSONS.includes(name)) return { pages: {}, files: { [name]: { format: "json", content } } };
}

async function takeIn(contents, { pages, files }) {
  for (const [name, value] of Object.entries(pages)) {
    if (inLanguage(name) && !localStorage.getItem(ON_PAGES + name)) localStorage.setItem(ON_PAGES + name, value);
  }
  const own = new Set();
  for await (const path of ownFiles(contents)) own.add(path);
  for (const [path, { format, content }] of Object.entries(files)) {
    if (own.has(path) && LESSONS.includes(path) && format === "json") {
      const { cells } = (await readStored(contents, path)).content;
      // What an earlier merge has set aside is not added again.
      const aside = (cell) => cells.some((mine) => mine.id !== cell.id && workIn(mine) === workIn(cell));
      const theirs = { ...content, cells: content.cells.filter((cell) => !aside(cell)) };
      const known = new Set(cells.map(workIn));
      if (!theirs.cells.every((cell) => known.has(workIn(cell)))) await merge(contents, path, [theirs]);
    } else {
      const differs = async (name) =>
        JSON.stringify((await contents.get(name, { content: true })).content) !== JSON.stringify(content);
      let free = path;
      for (let n = 2; own.has(free) && (await differs(free)); n++) free = path.replace(/(\.\w+)?$/, ` (${n})$1`);
      if (!own.has(free)) await write(contents, free, content, format);
      own.add(free);
    }
  }
}
