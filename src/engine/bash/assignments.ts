import type { Assignment, CommandArgument } from "unbash";
import { concat, EMPTY, OPAQUE } from "../text.ts";
import { expandWhole, expandWords } from "./expand.ts";
import type { Value } from "./scope.ts";
import { SUCCESS, type Result, type Shell } from "./shell.ts";

export const DECLARATIONS: ReadonlySet<string> = new Set(["export", "local", "declare", "typeset", "readonly"]);

export async function assignedValue({ name, value, append, index }: Assignment, shell: Shell): Promise<Value> {
  const before = append || index ? shell.get(name) : [];
  if (value.type === "ArrayValue") return before.concat(await expandWords(value.elements, shell));
  const item = await expandWhole(value, shell);
  if (!index) return append ? [concat([before[0] ?? EMPTY, item])] : [item];
  const position = Number((await expandWhole(index, shell)).text);
  return Number.isInteger(position) && position >= 0 ? before.toSpliced(position, 1, item) : [...before, item];
}

/** `export`, `local` and their kin. */
export async function declare(keyword: string, args: readonly CommandArgument[], shell: Shell): Promise<Result> {
  const exports = keyword === "export" || args.some(({ text }) => /^-\w*x/.test(text));
  const hidden = keyword === "export" || keyword === "readonly" ? undefined : shell.calls.at(-1)?.hidden;
  const define = (name: string, value: Value | undefined): void => {
    if (hidden && !hidden.has(name)) hidden.set(name, shell.candidates(name));
    if (exports) shell.exported.add(name);
    if (value ?? hidden) shell.set(name, value ?? []);
  };
  if (args.every(({ text }) => text[0] === "-")) shell.write({ ...OPAQUE, environment: true });
  for (const arg of args) {
    if (arg.type === "Assignment") {
      define(arg.name, await assignedValue(arg, shell));
      continue;
    }
    for (const field of await expandWords([arg], shell)) {
      const [, name, text] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(field.text) ?? [];
      if (name) define(name, text === undefined ? undefined : [{ ...field, text }]);
    }
  }
  return SUCCESS;
}
