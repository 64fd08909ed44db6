// JupyterLite takes this for Pyodide itself, and gets one in which the course is installed.
import { KERNEL_PATCHES } from "./patches.js";
import { run, startPython } from "./python.js";

const SOON = ["statkit-course", "pandas", "matplotlib", "ipython", "micropip", "piplite"];
SOON.push("pyodide-kernel", "ipykernel", "comm", "ipywidgets", "anywidget", "lark");

// The student's folder goes last on the path, so that a file of theirs cannot stand in for a package.
const SETUP = `
import importlib.util, sys
sys.path.sort(key=lambda folder: folder == "")
importlib.util.find_spec("matplotlib_inline")  # installs it, and so registers the backend
`;

export async function loadPyodide({ packages, channel, ...options }) {
  const page = new BroadcastChannel(channel);
  try {
    const pyodide = await startPython(SOON, (progress) => page.postMessage({ progress }), options);
    run(pyodide, KERNEL_PATCHES + SETUP);
    page.postMessage({ ready: true });
    return pyodide;
  } catch (error) {
    page.postMessage({ failed: true });
    throw error;
  }
}
