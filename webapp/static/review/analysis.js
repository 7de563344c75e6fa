// Analyses as lists of [form, tag], and the small changes that one key makes to them.

import { config } from "./api.js";

const MOST = 9;
const FINALS = "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
// What a stem and this suffix make together.
const DERIVED = { XSV: "VV", XSA: "VA" };

export const notation = (morphemes) => morphemes.map((pair) => pair.join("/")).join("+");
export const isTagged = (morphemes) =>
  morphemes.every(([, tag]) => Object.hasOwn(config.tags, tag));

const wordClass = (tag) => config.tags[tag]?.word_class;

export function splits(analysis) {
  const cuts = analysis.flatMap(([form, tag], at) => {
    const chars = [...form];
    return chars.slice(1).map((_, index) => {
      const halves = [chars.slice(0, index + 1), chars.slice(index + 1)];
      return analysis.toSpliced(at, 1, ...halves.map((half) => [half.join(""), tag]));
    });
  });
  return cuts.slice(0, MOST);
}

export function joins(analysis) {
  const joined = analysis.slice(1).flatMap(([form, tag], at) => {
    const [first, firstTag] = analysis[at];
    const tags = new Set([DERIVED[tag] ?? (wordClass(firstTag) === "affix" ? tag : firstTag)]);
    if (wordClass(tag) === wordClass(firstTag)) tags.add(tag);
    return [...tags].map((each) => analysis.toSpliced(at, 2, [fuse(first, form), each]));
  });
  return joined.slice(0, MOST);
}

/** Tags of the same word class come first, then those that follow them in the tag set. */
export function retaggings(analysis, at) {
  const [form, tag] = analysis[at];
  const all = Object.keys(config.tags);
  const after = all.indexOf(tag) + 1;
  const others = [...all.slice(after), ...all.slice(0, after)].filter((other) => other !== tag);
  const alike = all.filter((other) => other !== tag && wordClass(other) === wordClass(tag));
  return [...new Set([...alike, ...others])]
    .slice(0, MOST)
    .map((other) => analysis.with(at, [form, other]));
}

/** 사 and ㄴ make 산. */
function fuse(first, second) {
  const final = FINALS.indexOf(second[0]) + 1;
  const syllable = first.charCodeAt(first.length - 1);
  const isOpen = syllable >= 0xac00 && syllable <= 0xd7a3 && (syllable - 0xac00) % 28 === 0;
  if (!final || !isOpen) return first + second;
  return first.slice(0, -1) + String.fromCharCode(syllable + final) + second.slice(1);
}
