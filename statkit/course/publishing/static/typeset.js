// Typesets every formula. Sphinx leaves \( \) or \[ \] around them; the decks leave nothing.
function typeset() {
  for (const element of document.querySelectorAll(".math")) {
    const tex = element.textContent.trim().replace(/^\\[([]([^]*)\\[)\]]$/, "$1");
    const displayMode = element.tagName === "DIV";
    katex.render(tex, element, { displayMode, throwOnError: false, strict: false });
  }
}

document.addEventListener("DOMContentLoaded", typeset);
