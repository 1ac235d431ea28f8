// Characters that a model reads and a person does not see.
import { hiddenCharacters, visible } from "../../store/hidden-text.ts";
import type { Range } from "../../store/redact/ranges.ts";

export interface HiddenRun extends Range {
  /** What tag characters or variation selectors spell, when they carry text. */
  readonly spells?: string;
}

/** Scripts that are written with joiners, direction marks, zero-width spaces or variants of their letters. */
const NEEDS_MARKS = /[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{DI}]|[^\P{M}\p{DI}]/u;
const MARK = /^[\u200B-\u200F\u061C\u180E\p{Variation_Selector}]$/u;
const LAYOUT = /^[\p{Zs}\r\f]$/u;

/** Whether a character that stands alone is ordinary writing. */
function isOrdinary(text: string, { start, end }: Range): boolean {
  const character = text.slice(start, end);
  const before = text.slice(Math.max(0, start - 2), start);
  if (character === "\uFEFF") return start === 0;
  if (/^[\uFE0E\uFE0F]$/.test(character)) return true;
  return MARK.test(character) && NEEDS_MARKS.test(before + text.slice(end, end + 2));
}

function byteOf(character: string): number[] {
  const point = character.codePointAt(0) ?? 0;
  if (point >= 0xe0020 && point <= 0xe007e) return [point - 0xe0000];
  if (point >= 0xfe00 && point <= 0xfe0f) return [point - 0xfe00];
  return point >= 0xe0100 && point <= 0xe01ef ? [point - 0xe0100 + 16] : [];
}

export function findHidden(text: string): HiddenRun[] {
  // Plain text with Windows line endings is by far the commonest case.
  if (!/[^\t\n\r -~]/.test(text)) return [];
  const runs: { start: number; end: number }[] = [];
  for (const { character, index } of hiddenCharacters(text)) {
    if (LAYOUT.test(character)) continue;
    const last = runs.at(-1);
    if (last?.end === index) last.end += character.length;
    else runs.push({ start: index, end: index + character.length });
  }
  return runs
    .filter((run) => !isOrdinary(text, run))
    .map((run) => {
      const bytes = Array.from(text.slice(run.start, run.end)).flatMap(byteOf);
      return bytes.length > 1 ? { ...run, spells: Buffer.from(bytes).toString() } : run;
    });
}

/** The run's first characters, spelled out. */
export function spellRun(text: string, { start, end }: Range): string {
  const characters = Array.from(text.slice(start, end));
  return visible(characters.slice(0, 4).join("")) + (characters.length > 4 ? ` and ${characters.length - 4} more` : "");
}
