// The sentences before and after the one in hand, for as long as they are asked for.

import { get } from "./api.js";
import { byId, setText } from "./dom.js";

export class Neighbours {
  #isWanted = false;
  #shownFor = null;

  toggle(sentence) {
    this.#isWanted = !this.#isWanted;
    this.show(sentence);
  }

  async show(sentence) {
    byId("before").hidden = byId("after").hidden = !this.#isWanted;
    if (!this.#isWanted || !sentence || this.#shownFor === sentence.text) return;
    this.#shownFor = sentence.text;
    for (const side of ["before", "after"]) setText(side, "…");
    const found = await get(`sentences/${sentence.id}/neighbours`).catch((error) => ({ error }));
    if (this.#shownFor !== sentence.text) return;
    for (const side of ["before", "after"])
      setText(side, found.error?.message ?? (found[side].join(" ") || "—"));
  }
}
