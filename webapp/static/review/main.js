import { config, post } from "./api.js";
import { Editor } from "./editor.js";
import { Outbox } from "./outbox.js";
import { byId, render, showRefusal, showSaving } from "./render.js";
import { Session } from "./session.js";

const outbox = new Outbox({
  onState: showSaving,
  onRefusal({ body, label }, cause) {
    showRefusal(label, cause);
    session.forget(body.eojeol);
  },
});
const editor = new Editor((morphemes) => session.decide(morphemes));
const session = new Session(outbox, () => {
  editor.closeUnlessOn(session.eojeol);
  render(session, choose);
});

/** A candidate that is still untagged goes to the editor. */
function choose(morphemes) {
  if (!morphemes) return;
  if (morphemes.every(([, tag]) => tag in config.tags)) session.decide(morphemes);
  else editor.open(session.eojeol, morphemes);
}

// By physical key, so that they work with the Korean IME on.
const ACTIONS = {
  Enter: () => choose(session.marked),
  NumpadEnter: () => choose(session.marked),
  KeyE: () => editor.open(session.eojeol, session.marked ?? [[session.eojeol.surface, "?"]]),
  KeyS: () => session.skip(),
  KeyB: () => session.back(),
  ArrowLeft: () => session.focus(session.index - 1),
  ArrowRight: () => session.focus(session.index + 1),
};
for (let rank = 0; rank < 9; rank += 1) {
  const action = () => choose(session.choices[rank]?.morphemes);
  ACTIONS[`Digit${rank + 1}`] = ACTIONS[`Numpad${rank + 1}`] = action;
}

document.addEventListener("keydown", (event) => {
  const action = ACTIONS[event.code];
  if (!action || editor.isOpen || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!session.sentence && event.code !== "KeyB") return;
  // Enter on a link or a real button keeps its usual meaning.
  if (event.key === "Enter" && event.target.matches("a, button:not([tabindex])")) return;
  event.preventDefault();
  // A key held down must not accept eojeols that nobody has read.
  if (!event.repeat || event.code.startsWith("Arrow")) action();
});

byId("unskip").addEventListener("click", async () => {
  await post("unskip");
  session.refill();
});
addEventListener("beforeunload", (event) => {
  if (!outbox.isEmpty) event.preventDefault();
});

render(session, choose);
session.refill();
