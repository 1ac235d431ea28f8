/** Characters that draw nothing or move the text around them. Tab and line feed are plain layout. */
const HIDDEN = /[^\P{Cc}\t\n]|[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\u2800]|[^\P{Zs} ]/gu;

/** Joiners and selectors inside a well-formed emoji are part of the picture. Built on first use, as it takes 20 ms. */
let pattern: RegExp | undefined;

const emojiOrHidden = (): RegExp =>
  (pattern ??= new RegExp(String.raw`((?=\p{Extended_Pictographic})\p{RGI_Emoji})|${HIDDEN.source}`, "gv"));

const spell = (character: string): string =>
  `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** The text with every hidden character spelled out, as `⟨U+202E⟩`. */
export function visible(text: string): string {
  if (text.search(HIDDEN) < 0) return text;
  return text.replace(emojiOrHidden(), (match, emoji?: string) => emoji ?? spell(match));
}

/** For a name or label, where a line break could pass for another entry. */
export const visibleLine = (text: string): string => visible(text).replace(/[\t\n]/g, spell);

/** Each character that `visible` would spell out. */
export function* hiddenCharacters(text: string): Generator<{ readonly character: string; readonly index: number }> {
  if (text.search(HIDDEN) < 0) return;
  for (const { 0: character, 1: emoji, index } of text.matchAll(emojiOrHidden())) {
    if (!emoji) yield { character, index };
  }
}
