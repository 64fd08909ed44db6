// Starts the deck, and makes each slide's picture, or else its table or formula, as large as fits.

/** Gives a length in CSS the largest value at which all fits on the slide, or else the least. */
function largest(body, property, low, high) {
  const parts = [body, ...body.querySelectorAll("img, pre code, div.math, .beside :is(p, .statkit-fields)")];
  const fits = (part) => part.scrollHeight <= body.clientHeight && part.scrollWidth <= part.clientWidth;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    body.style.setProperty(property, `${middle}px`);
    if (parts.every(fits)) low = middle;
    else high = middle;
  }
  body.style.setProperty(property, `${low}px`);
  return low;
}

function fit(body) {
  const width = (beside) => {
    body.classList.toggle("beside", beside);
    return largest(body, "--statkit-width", 400, beside ? 940 : 1220);
  };
  body.parentNode.classList.add("measured"); // reveal.js hides the slides that are far off
  if (body.querySelector(".output img")) width(width(true) > width(false) + 20);
  else largest(body, "--size", 20, 56);
  body.parentNode.classList.remove("measured");
}

window.addEventListener("load", async () => {
  // The speaker's view has no KaTeX style sheet, but a browser can show MathML by itself.
  for (const copy of document.querySelectorAll(".notes .katex-html")) copy.remove();
  await Promise.all([...document.fonts].map((font) => font.load().catch(() => {})));
  const size = { width: 1280, height: 720, margin: 0, minScale: 0.1, maxScale: 4, center: false };
  const looks = { controls: false, slideNumber: "c/t", transition: "none", display: "flex" };
  const plugins = [RevealNotes];
  await Reveal.initialize({ ...size, ...looks, plugins, hash: true, defaultTiming: 60, scrollActivationWidth: null });
  for (const body of document.querySelectorAll(".body")) {
    fit(body);
    // A longer read-out takes room from the picture. It is never given back, or the picture would jump.
    const refit = () => body.scrollHeight > body.clientHeight && fit(body);
    new MutationObserver(refit).observe(body, { childList: true, subtree: true });
  }
  const answer = () => {
    const slide = Reveal.getCurrentSlide();
    slide.querySelector(".guess")?.panel.reveal(Boolean(slide.querySelector(".fragment.visible")));
  };
  for (const event of ["fragmentshown", "fragmenthidden", "slidechanged"]) Reveal.on(event, answer);

  // A presenter's clicker must work while a slider has the focus.
  const turn = (event) => {
    const space = event.target.matches("[type=range], [type=radio]:checked, .statkit-handle:not(.statkit-handle-pick)");
    const move = { PageDown: "next", PageUp: "prev", " ": space && "next" }[event.key];
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    document.activeElement.blur(); // which enters a typed guess
    Reveal[move]();
  };
  document.addEventListener("keydown", turn, true);
  Reveal.on("slidechanged", () => document.activeElement.blur());
  document.body.classList.add("fitted");
});
