/** Characters that draw nothing or move the text around them. Tab and line feed are plain layout. */
const HIDDEN = /[^\P{Cc}\t\n]|[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\u2800]|[^\P{Zs} ]/gu;

/** Joiners and selectors inside a well-formed emoji are part of the picture. Built on first use, as it takes 20 ms. */
let emojiOrHidden: RegExp | undefined;

const spell = (character: string): string =>
  `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** The text with every hidden character spelled out, as `⟨U+202E⟩`. */
export function visible(text: string): string {
  if (text.search(HIDDEN) < 0) return text;
  emojiOrHidden ??= new RegExp(String.raw`((?=\p{Extended_Pictographic})\p{RGI_Emoji})|${HIDDEN.source}`, "gv");
  return text.replace(emojiOrHidden, (match, emoji?: string) => emoji ?? spell(match));
}

/** For a name or label, where a line break could pass for another entry. */
export const visibleLine = (text: string): string => visible(text).replace(/[\t\n]/g, spell);

/** For notifications and the status bar, which would turn `[a](command:b)` into a link and `$(a)` into an icon. */
export const inert = (text: string): string => visibleLine(text).replace(/([\]$])\(/g, "$1\u200A(");
