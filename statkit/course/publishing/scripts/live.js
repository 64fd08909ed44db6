// Brings explorers and exercises to life. Python is loaded only when one of them needs it.

/** Decks forget guesses and answers, so that the next lecture starts afresh. */
function memory(name) {
  if (document.querySelector(".reveal")) return {};
  const key = `statkit ${location.pathname} ${name}`;
  const save = (value) => {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    navigator.storage?.persist(); // asks the browser not to clear it when the disk fills
  };
  try {
    return { saved: JSON.parse(localStorage.getItem(key)) ?? undefined, save };
  } catch {
    return {}; // the browser forbids storage
  }
}

function startExplorer(element, python) {
  const { call, spec, frame } = JSON.parse(element.dataset.explorer);
  const image = element.querySelector("img").src;
  const send = async (message) => {
    const packages = ["statkit-course", "pandas", "matplotlib", "lark"];
    const answer = await python.ask({ explorer: element.id, call, message }, packages);
    return { frame: answer.reply, image: answer.image };
  };
  element.replaceChildren();
  element.panel = mount(element, { spec, frame, image }, { send, offline: true, fromDisk: location.protocol === "file:", ...memory(element.id) });
}

function startExercise(form, python) {
  const { saved, save } = memory(form.dataset.exercise);
  const [verdict, field] = [form.querySelector(".verdict"), form.elements.answer];
  const unanswered = verdict.innerHTML;
  const line = () => verdict.querySelector("[role=status] > div");
  const check = async (event) => {
    event.preventDefault();
    const answer = field.value;
    const known = form.querySelector(":checked")?.dataset.verdict;
    try {
      const request = { exercise: form.dataset.exercise, answer };
      const reply = known ?? (await python.ask(request, ["statkit-course", "pandas", "lark"])).reply;
      if (field.value !== answer) return; // it was changed while Python started
      verdict.innerHTML = reply;
      // Kept as plain text, since it may come back from a file.
      save?.(answer && { answer, said: line().textContent, colour: line().parentNode.style.borderLeftColor });
    } catch (error) {
      verdict.textContent = error.message;
    }
  };
  form.addEventListener(form.querySelector("[type=radio]") ? "change" : "submit", check);
  form.oninput = () => {
    verdict.innerHTML = unanswered;
    save?.(field.value && { answer: field.value });
  };
  field.value = saved?.answer ?? "";
  if (!saved?.said || !field.value) return;
  line().textContent = saved.said;
  line().parentNode.style.borderLeftColor = saved.colour;
}

document.addEventListener("DOMContentLoaded", () => {
  const python = new Python(SITE);
  for (const element of document.querySelectorAll("[data-explorer]")) startExplorer(element, python);
  for (const form of document.querySelectorAll("[data-exercise]")) startExercise(form, python);
  if (location.protocol !== "file:") return;
  for (const link of document.querySelectorAll("a.run")) {
    link.onclick = (event) => {
      event.preventDefault();
      python.notice.ask(WORDS.fromDisk, WORDS.close);
    };
  }
});
