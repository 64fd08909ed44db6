// JupyterLite takes this for Pyodide itself, and gets one in which the course is installed.
import { run, startPython } from "./python.js";

const SOON = ["statkit-course", "pandas", "matplotlib", "ipython", "micropip", "piplite"];
SOON.push("pyodide-kernel", "ipykernel", "comm", "ipywidgets", "anywidget", "lark");

// The completer can do without Jedi. The student's folder goes last on the path, so that a file
// of theirs cannot stand in for a package.
const SETUP = `
import contextlib, importlib.util, sys
import pyodide_kernel
with contextlib.suppress(AttributeError):
    pyodide_kernel.ipython_shell.Completer.use_jedi = False
sys.path.sort(key=lambda folder: folder == "")
importlib.util.find_spec("matplotlib_inline")  # installs it, and so registers the backend
`;

export async function loadPyodide({ packages, channel, ...options }) {
  const page = new BroadcastChannel(channel);
  try {
    const pyodide = await startPython(SOON, (progress) => page.postMessage({ progress }), options);
    run(pyodide, SETUP);
    page.postMessage({ ready: true });
    return pyodide;
  } catch (error) {
    page.postMessage({ failed: true });
    throw error;
  }
}
