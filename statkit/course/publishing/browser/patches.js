// All that the site does to Pyodide and its kernel beyond their public interfaces. A patch that no
// longer fits leaves the stock behaviour, and tests/course/test_site_patches.py says what has changed.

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

// Python for the kernel. JupyterLite cancels all waiting cells at any error, even one in a cell that
// may fail, so there the error is printed instead. The completer can do without Jedi.
export const KERNEL_PATCHES = `
import contextlib, sys
import pyodide_kernel

async def run_and_go_on(code):
    result = await run(code)
    with contextlib.suppress(AttributeError, KeyError):
        if result["status"] == "error" and not kernel._parent_header["content"]["stop_on_error"]:
            print(*result["traceback"], sep="\\n", file=sys.stderr)
            return {"status": "ok", "payload": []}
    return result

with contextlib.suppress(AttributeError):
    kernel = pyodide_kernel.kernel_instance
    run, kernel.run = kernel.run, run_and_go_on
    pyodide_kernel.ipython_shell.Completer.use_jedi = False
`;
