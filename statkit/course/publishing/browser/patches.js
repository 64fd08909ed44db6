// All that the site does to Pyodide beyond its public interface. A patch that no longer fits
// leaves the stock behaviour, and tests/course/test_site_patches.py says what has changed.

/** While `start` runs, Pyodide gets its own files from `files`, which reports and keeps them. */
export async function fetchingFrom(files, start) {
  const stock = self.fetch;
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url, ...rest) =>
    files.has(String(url)) ? new Response(await files.get(String(url)), { headers }) : stock(url, ...rest);
  return start().finally(() => (self.fetch = stock));
}

/** So that Pyodide does not install these a second time when it sees a cell's imports. */
export function markAsLoaded({ loadedPackages = {} }, names) {
  for (const name of names) loadedPackages[name] = "default channel";
}
