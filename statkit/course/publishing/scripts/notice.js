const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// One line at the foot of the window that tells how Python's download goes.
class Notice {
  constructor() {
    this.element = document.body.appendChild(
      make("div", { className: "statkit-notice", role: "status", hidden: true }),
    );
  }

  hide() {
    this.element.hidden = true;
  }

  show(...parts) {
    this.element.replaceChildren(...parts);
    this.element.hidden = false;
  }

  progress({ megabytes = 0, fraction = 0, package: name }) {
    const bar = make("progress");
    if (name) return this.show(WORDS.package.replace("{name}", name), bar);
    // On a later visit everything is in the cache, and nothing is downloaded.
    if (!megabytes || fraction === 1) return this.show(WORDS.starting, bar);
    bar.value = fraction;
    this.show(WORDS.downloading.replace("{n}", megabytes), bar);
  }

  /** Says something, and waits for the button to be pressed. */
  ask(text, label) {
    const button = make("button", { textContent: label });
    this.show(text, button);
    return new Promise((pressed) => (button.onclick = () => pressed(this.hide())));
  }
}
