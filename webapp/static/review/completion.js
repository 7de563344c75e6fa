// Completing the tag at the caret.

import { config } from "./api.js";

const MOST = 8;
// What the standard Korean keyboard types on each Latin letter's key, so that a tag typed with the
// IME on is still found. A syllable comes apart into initials, vowels and finals.
const KEYS = [
  [
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ".normalize("NFKD"),
    "qwertyuiopasdfghjklzxcvbnmqwertop",
  ],
  [
    "\u11b8\u11bd\u11ae\u11a8\u11ba\u11b7\u11ab\u11bc\u11af\u11c2\u11bf\u11c0\u11be\u11c1",
    "qwertasdfgzxcv",
  ],
];
const LATIN = new Map(
  KEYS.flatMap(([jamo, keys]) => [...jamo].map((char, at) => [char, keys[at]])),
);

const asLatin = (text) =>
  [...text.normalize("NFKD")].map((char) => LATIN.get(char) ?? char).join("");

/** The range of each tag in the text. */
export function tagRanges(text) {
  return [...text.matchAll(/\/([^/+\s]*)(?=\s*\+|\s*$)/dg)].map(({ indices }) => indices[1]);
}

/** The tags that the typed text may mean: by prefix, or by their Korean or English name. */
export function matchingTags(typed) {
  const prefix = typed === "?" ? "" : asLatin(typed).toLowerCase();
  const tags = Object.keys(config.tags);
  const isNamed = (tag) =>
    [config.tags[tag].korean, config.tags[tag].english].join().includes(typed);
  const exact = tags.filter((tag) => tag.toLowerCase() === prefix);
  const begun = tags.filter((tag) => tag.toLowerCase().startsWith(prefix));
  return [...new Set([...exact, ...begun, ...tags.filter(isNamed)])].slice(0, MOST);
}
