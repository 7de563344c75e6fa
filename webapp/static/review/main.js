// Joins the parts of the review screen, and binds its keys.

import { post } from "./api.js";
import { isTagged, joins, retaggings, splits } from "./analysis.js";
import { Concordance } from "./concordance.js";
import { flagDialog, showHistory, showRecent, textDialog } from "./dialogs.js";
import { byId, fill } from "./dom.js";
import { Editor } from "./editor.js";
import { Neighbours } from "./neighbours.js";
import { Outbox } from "./outbox.js";
import { Precedents } from "./precedents.js";
import { render } from "./render.js";
import { Session } from "./session.js";
import { toast, watchEffort, watchSaving } from "./status.js";

const outbox = new Outbox();
const precedents = new Precedents();
const neighbours = new Neighbours();
const editor = new Editor((morphemes, typed) => session.decide(morphemes, typed));
const session = new Session(outbox, redraw);
const concordance = new Concordance(session);

function redraw() {
  editor.closeUnlessOn(session.eojeol);
  render(session, choose);
  precedents.show(session);
  neighbours.show(session.sentence);
}

/** A candidate that is still untagged goes to the editor. */
function choose(morphemes) {
  if (!morphemes) return;
  if (isTagged(morphemes)) session.decide(morphemes);
  else editor.open(session.eojeol, morphemes);
}

const startingPoint = () =>
  session.marked ?? session.choices[0]?.morphemes ?? [[session.eojeol.surface, "?"]];

function vary(title, base, options, at) {
  if (options.length) session.showVariants({ title, base, options, at });
  else toast(gettext("There is no way to do that here."));
}

/** Pressed again, it moves to the next morpheme. */
function retag() {
  const isAgain = session.variants?.at !== undefined;
  const base = isAgain ? session.variants.base : startingPoint();
  const at = isAgain ? (session.variants.at + 1) % base.length : 0;
  const title = fill(gettext("Retag %(form)s. T moves to the next morpheme, Esc goes back."), {
    form: base[at][0],
  });
  vary(title, base, retaggings(base, at), at);
}

function undo() {
  const count = session.undo();
  toast(
    count ? fill(gettext("Undid %(count)s."), { count }) : gettext("There is nothing to undo."),
  );
}

/** Resolves to whether it opened. */
function reopen(sentence, eojeol) {
  return session.open(sentence, eojeol).then(
    () => true,
    (error) => toast(error.message),
  );
}

// By physical key, so that they work with the Korean IME on.
const ANYWHERE = {
  KeyB: () => session.back(),
  KeyU: undo,
  KeyR: () => showRecent(session, reopen),
  Slash: () => byId("help").showModal(),
};
const ON_AN_EOJEOL = {
  Enter: () => choose(session.marked),
  NumpadEnter: () => choose(session.marked),
  ArrowLeft: () => session.focus(session.index - 1),
  ArrowRight: () => session.focus(session.index + 1),
  ArrowUp: () => session.moveMark(-1),
  ArrowDown: () => session.moveMark(1),
  Escape: () => session.showVariants(null),
  KeyE: () => editor.open(session.eojeol, startingPoint()),
  KeyX: () => vary(gettext("Split. Esc goes back."), startingPoint(), splits(startingPoint())),
  KeyJ: () => vary(gettext("Join. Esc goes back."), startingPoint(), joins(startingPoint())),
  KeyT: retag,
  KeyC: () => concordance.open(),
  KeyS: () => session.skip(),
  KeyF: flagDialog(session),
  KeyW: textDialog(session),
  KeyH: () => showHistory(session),
  KeyN: () => neighbours.toggle(session.sentence),
};
for (let rank = 0; rank < 9; rank += 1) {
  const action = () => choose(session.choices[rank]?.morphemes);
  ON_AN_EOJEOL[`Digit${rank + 1}`] = ON_AN_EOJEOL[`Numpad${rank + 1}`] = action;
}

const actionFor = (code) => ANYWHERE[code] ?? (session.sentence && ON_AN_EOJEOL[code]);

document.addEventListener("keydown", (event) => {
  const isUndo = event.code === "KeyZ" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
  const action = isUndo
    ? undo
    : !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event.code);
  // A dialog that has just closed on this very key has used it up.
  if (!action || event.defaultPrevented || editor.isOpen || document.querySelector("dialog[open]"))
    return;
  // Enter on a link or a real button keeps its usual meaning.
  if (event.code.endsWith("Enter") && event.target.matches("a, button:not([tabindex])")) return;
  event.preventDefault();
  // A key held down must not accept eojeols that nobody has read.
  if (!event.repeat || event.code.startsWith("Arrow")) action();
});

for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => {
    byId("bench").focus();
    actionFor(button.dataset.key)?.();
  });
}
byId("unskip").addEventListener("click", () =>
  post("review/unskip").then(
    () => session.queue.refill(),
    (error) => toast(error.message),
  ),
);
addEventListener("error", ({ error }) => {
  if (error?.name === "QuotaExceededError")
    toast(gettext("Not saved: the browser's storage is full."));
});
// Another tab's decisions show here too.
addEventListener("storage", redraw);

watchSaving(outbox, reopen);
watchEffort(outbox);
redraw();
byId("bench").focus();
const asked = new URLSearchParams(location.search);
if (asked.has("sentence")) await reopen(Number(asked.get("sentence")), Number(asked.get("eojeol")));
history.replaceState(null, "", location.pathname);
session.queue.refill();
