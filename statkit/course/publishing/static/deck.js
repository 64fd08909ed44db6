// Starts the deck, and shrinks whatever would overflow its slide.
const WIDTH = 1280;
const HEIGHT = 720;

function fit(slide) {
  const box = slide.querySelector(".fit");
  slide.classList.add("measured"); // reveal.js hides the slides that are far from the present one
  const overflows = () =>
    slide.scrollHeight > slide.clientHeight || box.scrollWidth > box.clientWidth + 1;
  // Pictures take the room that is left. Once they are at their smallest, everything shrinks.
  let picture = 600;
  let zoom = 1;
  do {
    box.style.setProperty("--picture", `${picture}px`);
    box.style.zoom = zoom;
    if (picture > 400) picture -= 40;
    else zoom -= 0.04;
  } while (overflows() && zoom > 0.1);
  slide.classList.remove("measured");
}

window.addEventListener("load", async () => {
  await Reveal.initialize({
    width: WIDTH,
    height: HEIGHT,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
  });
  await Promise.all([...document.fonts].map((font) => font.load().catch(() => {})));
  Reveal.getSlides().forEach(fit);
  document.addEventListener("toggle", (event) => fit(event.target.closest("section")), true);
  window.addEventListener("resize", () => fit(Reveal.getCurrentSlide()));
  document.body.classList.add("fitted");
});
