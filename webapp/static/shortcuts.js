// A physical key presses the button, or focuses the field, that names it in `data-key`.

addEventListener("keydown", (event) => {
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (isTaken || event.target.matches("input, textarea, select")) return;
  const code = event.code.replace("Numpad", "Digit");
  const target = [...document.querySelectorAll("[data-key]")].find((e) => e.dataset.key === code);
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.click();
});
