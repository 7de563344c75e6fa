// Draws the session. Corpus text only ever becomes text nodes.

import { config } from "./api.js";
import { notation } from "./session.js";

export const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function render(session, choose) {
  const { sentence, emptiness } = session;
  byId("remaining").textContent = session.remaining?.toLocaleString() ?? "";
  byId("document").textContent = sentence?.document ?? "";
  byId("work").hidden = !sentence;
  byId("empty").hidden = Boolean(sentence);
  byId("empty").dataset.code = emptiness?.code ?? "loading";
  byId("empty-message").textContent = emptiness?.message ?? config.texts.loading;
  byId("unskip").hidden = emptiness?.code !== "skipped";
  byId("to-overview").hidden = !emptiness;
  if (!sentence) return;

  const { eojeol } = session;
  byId("sentence").replaceChildren(...sentence.eojeols.map((_, at) => eojeolButton(session, at)));
  byId("sentence").children[session.index].scrollIntoView({ block: "nearest" });
  byId("surface").textContent = eojeol.surface;
  byId("why").textContent =
    eojeol.state === "queued"
      ? eojeol.reasons.map((reason) => config.reasons[reason]).join(" ")
      : config.texts[eojeol.state];
  const rows = session.choices.map((choice, rank) => candidateRow(session, choice, rank, choose));
  byId("candidates").replaceChildren(...rows);
}

function eojeolButton(session, index) {
  const { surface, state, analysis } = session.sentence.eojeols[index];
  const gloss = { queued: "", accepted: notation(analysis), decided: `✓ ${notation(analysis)}` };
  return element(
    "button",
    {
      className: `eojeol ${state}`,
      tabIndex: -1,
      ariaCurrent: index === session.index ? "true" : null,
      onclick: () => session.focus(index),
    },
    element("b", {}, surface),
    element("small", {}, gloss[state]),
  );
}

function candidateRow(session, { morphemes, probability, precedents }, rank, choose) {
  // A candidate's chips stand out where it differs from the first; the first's, from the second.
  const rival = session.choices[rank === 0 ? 1 : 0]?.morphemes ?? morphemes;
  const chips = morphemes.map(([form, tag]) =>
    chip(form, tag, !rival.some((other) => other[0] === form && other[1] === tag)),
  );
  const notes = [
    precedents ? `${config.texts.precedents} ${precedents}` : "",
    probability == null ? "" : probability < 0.01 ? "<1%" : `${Math.floor(100 * probability)}%`,
  ];
  const button = element(
    "button",
    {
      className: "candidate",
      tabIndex: -1,
      ariaCurrent: session.marked && notation(session.marked) === notation(morphemes) ? "true" : null,
      onclick: () => choose(morphemes),
    },
    element("kbd", {}, rank < 9 ? String(rank + 1) : "↵"),
    element("span", { className: "chips" }, ...chips),
    element("span", { className: "muted nowrap" }, notes.filter(Boolean).join(" · ")),
  );
  return element("li", {}, button);
}

function chip(form, tag, differs) {
  const about = config.tags[tag];
  const node = element(
    "span",
    { className: differs ? "chip differs" : "chip", title: about?.english ?? "" },
    element("b", {}, form),
    element("code", {}, tag),
    element("small", {}, about?.korean ?? ""),
  );
  node.dataset.class = about?.word_class ?? "";
  return node;
}

export function showSaving(state) {
  byId("saving").textContent = config.texts[state];
  byId("saving").dataset.state = state;
}

export function showRefusal(label, cause) {
  const text = `${config.texts.refused} ${label}. ${cause}`;
  byId("refusals").append(element("p", { className: "notice error" }, text));
}
