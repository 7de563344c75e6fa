// The box for typing an analysis. The server parses it, so its rules are written once.

import { config, post, Refusal } from "./api.js";
import { byId } from "./render.js";
import { notation } from "./session.js";

export class Editor {
  #eojeol = null;

  constructor(onAnalysis) {
    this.onAnalysis = onAnalysis;
    byId("editor").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    byId("typed").addEventListener("keydown", (event) => {
      // Safari ends the composition first, and marks the key that ended it with 229.
      const isComposing = event.isComposing || event.keyCode === 229;
      if (event.key === "Enter" && isComposing) event.preventDefault();
      if (event.key === "Escape" && !isComposing) this.close();
    });
  }

  get isOpen() {
    return this.#eojeol !== null;
  }

  open(eojeol, morphemes) {
    this.#eojeol = eojeol;
    byId("editor").hidden = false;
    byId("editor-error").textContent = "";
    const input = byId("typed");
    input.value = notation(morphemes);
    input.focus();
    const untagged = input.value.indexOf("/?");
    if (untagged >= 0) input.setSelectionRange(untagged + 1, untagged + 2);
  }

  close() {
    this.#eojeol = null;
    byId("typed").blur();
    byId("editor").hidden = true;
  }

  closeUnlessOn(eojeol) {
    if (this.isOpen && this.#eojeol !== eojeol) this.close();
  }

  async #submit() {
    const eojeol = this.#eojeol;
    try {
      const { morphemes } = await post("parse", { text: byId("typed").value, surface: eojeol.surface });
      // A second Enter, or a click elsewhere, may have moved on while the server answered.
      if (this.#eojeol !== eojeol) return;
      this.close();
      this.onAnalysis(morphemes);
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : config.texts.unreachable;
      byId("editor-error").textContent = cause;
    }
  }
}
