// Which sentence and eojeol are in focus, and what the keys do to them.

import { config, post } from "./api.js";
import { newKey } from "./outbox.js";

const PREFETCHED = 4;
const POLL_MS = 3000;
const STEPS_REMEMBERED = 200;

const isQueued = (eojeol) => eojeol.state === "queued";
export const notation = (morphemes) => morphemes.map((pair) => pair.join("/")).join("+");

export class Session {
  /** Leased sentences that still have work, the one in hand first. */
  #upcoming = [];
  #steps = [];
  /** Sentences touched since the last claim began: its answer may be stale for them. */
  #touched = new Set();
  #isClaiming = false;
  #timer;

  sentence = null;
  index = 0;
  remaining = null;
  emptiness = null;

  constructor(outbox, onChange) {
    Object.assign(this, { outbox, onChange });
  }

  get eojeol() {
    return this.sentence?.eojeols[this.index];
  }

  /** What Enter takes. Blind work has nothing chosen in advance. */
  get marked() {
    const { state, analysis, candidates } = this.eojeol;
    if (state !== "queued") return analysis;
    return this.sentence.blind ? null : candidates[0].morphemes;
  }

  /** The candidates, and the present analysis too if it is not among them. */
  get choices() {
    const { state, analysis, candidates } = this.eojeol;
    const isListed = candidates.some(({ morphemes }) => notation(morphemes) === notation(analysis));
    return state === "queued" || isListed ? candidates : [...candidates, { morphemes: analysis }];
  }

  decide(analysis) {
    const { sentence, eojeol, index } = this;
    if (eojeol.state !== "decided" || notation(analysis) !== notation(eojeol.analysis)) {
      const decision = {
        key: newKey(),
        eojeol: eojeol.id,
        analysis,
        supersedes: eojeol.decision,
        model: sentence.model,
        shown: eojeol.candidates.map(({ morphemes }) => morphemes),
      };
      this.outbox.add("decide", decision, `${eojeol.surface} → ${notation(analysis)}`);
      if (isQueued(eojeol)) this.remaining -= 1;
      Object.assign(eojeol, { state: "decided", analysis, decision: decision.key });
      this.#touched.add(sentence.id);
      if (!sentence.blind) this.#offerElsewhere(eojeol.surface, analysis);
    }
    this.#steps = [...this.#steps.slice(-STEPS_REMEMBERED), { sentence, index }];
    this.#advance();
  }

  skip() {
    const { sentence } = this;
    if (this.#upcoming.includes(sentence)) {
      this.outbox.add("skip", { sentence: sentence.id }, sentence.text);
      this.#touched.add(sentence.id);
    }
    this.#leave(sentence);
  }

  back() {
    const step = this.#steps.pop();
    if (step) this.focus(step.index, step.sentence);
  }

  focus(index, sentence = this.sentence) {
    this.sentence = sentence;
    this.index = Math.max(0, Math.min(index, (sentence?.eojeols.length ?? 1) - 1));
    this.onChange();
  }

  /** After a refusal, what the screen holds about that sentence cannot be trusted. */
  forget(eojeolId) {
    const isStale = (sentence) => sentence?.eojeols.some(({ id }) => id === eojeolId);
    this.#steps = this.#steps.filter(({ sentence }) => !isStale(sentence));
    this.#upcoming = this.#upcoming.filter((sentence) => !isStale(sentence));
    if (isStale(this.sentence)) this.#leave(this.sentence);
  }

  async refill() {
    if (this.#isClaiming) return;
    this.#isClaiming = true;
    clearTimeout(this.#timer);
    let wasStale = false;
    try {
      await this.outbox.flush();
      this.#touched.clear();
      const { sentences, queued, empty } = await post("claim", { count: PREFETCHED });
      const held = new Set(this.#upcoming.map(({ id }) => id));
      this.#upcoming.push(...sentences.filter(({ id }) => !held.has(id) && !this.#touched.has(id)));
      wasStale = this.#touched.size > 0;
      if (!wasStale) this.remaining = queued;
      this.emptiness = empty;
    } catch {
      this.emptiness = { code: "unreachable", message: config.texts.unreachable };
    }
    this.#isClaiming = false;
    if (!this.#upcoming.length) this.#timer = setTimeout(() => this.refill(), wasStale ? 0 : POLL_MS);
    if (this.sentence) this.onChange();
    else this.#openNext();
  }

  /** Sentences that were fetched before this decision must offer it too. */
  #offerElsewhere(surface, morphemes) {
    const eojeols = this.#upcoming.filter(({ blind }) => !blind).flatMap(({ eojeols }) => eojeols);
    for (const { candidates } of eojeols.filter((e) => e.surface === surface && isQueued(e))) {
      if (!candidates.some((candidate) => notation(candidate.morphemes) === notation(morphemes))) {
        candidates.splice(1, 0, { morphemes, probability: null, precedents: 1 });
        candidates.splice(9);
      }
    }
  }

  #advance() {
    const { eojeols } = this.sentence;
    const later = eojeols.findIndex((eojeol, index) => index > this.index && isQueued(eojeol));
    const next = later >= 0 ? later : eojeols.findIndex(isQueued);
    if (next >= 0) this.focus(next);
    else this.#leave(this.sentence);
  }

  #leave(sentence) {
    this.#upcoming = this.#upcoming.filter((other) => other !== sentence);
    this.emptiness = null;
    this.#openNext();
    if (this.#upcoming.length < PREFETCHED - 1) this.refill();
  }

  #openNext() {
    const sentence = this.#upcoming[0] ?? null;
    this.focus(sentence?.eojeols.findIndex(isQueued) ?? 0, sentence);
  }
}
