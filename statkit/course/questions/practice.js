// Deals the questions of the chosen lessons. Their files add themselves to DRAWS, since a page
// that is opened from disk can load scripts but cannot fetch.
const DRAWS = {};

document.addEventListener("DOMContentLoaded", () => {
  const page = document.getElementById("quiz");
  const part = (selector) => page.querySelector(selector);
  const words = JSON.parse(page.dataset.words);
  const boxes = [...page.querySelectorAll("[data-kinds]")];
  const kindsOf = (box) => JSON.parse(box.dataset.kinds);
  const key = `statkit ${location.pathname} practice`; // so "My work" downloads it too
  // Each kind has a streak of right answers, the turn when it is due, and its next draw.
  let memory = { lessons: [boxes[0].value], turn: 0, kinds: {} };
  let kind, card, marked;

  function remember(change) {
    try {
      memory = JSON.parse(localStorage.getItem(key)) ?? memory; // another tab may have gone on
    } catch {} // the browser forbids storage
    change();
    try {
      localStorage.setItem(key, JSON.stringify(memory));
    } catch {}
    for (const box of boxes) {
      const known = kindsOf(box).filter((name) => memory.kinds[name]?.streak);
      box.parentNode.lastChild.textContent = `✓ ${known.length}/${kindsOf(box).length}`;
    }
  }

  /** Only the first try counts. A miss is due after two other questions. */
  function mark(right) {
    if (marked) return;
    marked = true;
    remember(() => {
      const streak = right ? (memory.kinds[kind]?.streak ?? 0) + 1 : 0;
      const due = ++memory.turn + (right ? 8 * 2 ** streak : 2);
      memory.kinds[kind] = { streak, due, draw: DRAWS[kind].indexOf(card) + 1 };
    });
  }

  function show(texts, ...buttons) {
    for (const [id, text] of Object.entries(texts)) {
      part(`#${id}`).innerHTML = text;
      typeset(part(`#${id}`), "htmlAndMathml");
    }
    for (const button of page.querySelectorAll("button")) button.hidden = !buttons.includes(button.id);
  }

  /** Misses that are due come first, and a kind that is new is always due. */
  function rank(name) {
    const { streak, due } = memory.kinds[name] ?? { streak: 1, due: memory.turn };
    if (name === kind) return Infinity;
    return due + Math.random() - (!streak && due <= memory.turn ? 1e9 : 0);
  }

  function deal() {
    const kinds = boxes.filter((box) => box.checked).flatMap(kindsOf);
    const dealt = (kind = kinds.map((name) => [rank(name), name]).sort((a, b) => a[0] - b[0])[0]?.[1]);
    show({ asked: dealt ? "" : words.choose, fields: "", verdict: "", solved: "" });
    if (!dealt) return;
    const ask = () => {
      if (dealt !== kind) return;
      const draws = DRAWS[kind];
      card = draws[(memory.kinds[kind]?.draw ?? Math.floor(Math.random() * draws.length)) % draws.length];
      marked = false;
      show({ asked: card.asked, fields: card.fields }, "show", card.verdicts.length && "check");
      if (!part("details").open) page.scrollIntoView();
    };
    if (DRAWS[kind]) return ask();
    const onerror = () => show({ asked: words.offline }, "next");
    const src = `practice/${encodeURIComponent(kind)}.js`;
    page.append(Object.assign(document.createElement("script"), { src, onload: ask, onerror }));
  }

  part("form").onsubmit = (event) => {
    event.preventDefault();
    const typed = (new FormData(event.target).get("answer") ?? "").normalize("NFKC");
    const number = Number(typed.replace(/\s/g, "").replace(",", ".").replace(/[−–]/, "-") || NaN);
    const verdict = card.verdicts.find(({ low, high }) => low <= number && number <= high);
    if (!verdict) return part("[type=radio]") || (part("#verdict").textContent = words.type);
    mark(verdict.right);
    if (verdict.right) show({ verdict: verdict.said, solved: card.solved }, "next");
    else show({ verdict: verdict.said }, "check", "show", "next");
  };
  part("#fields").oninput = () => (part("#verdict").innerHTML = "");
  part("#show").onclick = () => {
    if (!card.verdicts.length) return show({ solved: card.solved }, "knew", "missed");
    mark(false);
    show({ solved: card.solved }, "next");
  };
  for (const id of ["knew", "missed", "next"]) {
    part(`#${id}`).onclick = () => {
      if (id !== "next") mark(id === "knew");
      part("details").open = false;
      deal();
    };
  }
  part("details").onchange = () => {
    remember(() => (memory.lessons = boxes.filter((box) => box.checked).map((box) => box.value)));
    deal();
  };

  remember(() => {});
  for (const box of boxes) box.checked = memory.lessons.includes(box.value);
  part("details").open = !memory.turn || !part(":checked");
  deal();
});
