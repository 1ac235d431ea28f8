import { checkNesting, LimitError, MAX_COMMAND_BYTES } from "../../limits.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import { outputOf } from "../task.ts";
import { substitute, TEXT_FUNCTIONS } from "./functions.ts";
import type { Assignment, Scope, Variable } from "./makefile.ts";
import { closingOf, findOutside, splitOutside, wordsOf } from "./text.ts";

const MAX_EXPANSION = 16 * MAX_COMMAND_BYTES;

export const lookUp = (name: string, { locals, makefile }: Scope): Variable | undefined =>
  locals.get(name) ?? makefile.lookUp(name);

export function withLocals(scope: Scope, values: Readonly<Record<string, string>>): Scope {
  const locals = new Map(scope.locals);
  for (const [name, value] of Object.entries(values)) locals.set(name, { value, simple: true, origin: "automatic" });
  return { ...scope, locals };
}

async function expandValue(name: string, scope: Scope): Promise<string> {
  const variable = lookUp(name, scope);
  if (!variable || variable.simple || !variable.value.includes("$")) return variable?.value ?? "";
  checkNesting(scope.within.length);
  // Only checks the time: a few lines of definitions can double the work again and again.
  scope.makefile.step.takeTurns(0);
  return expand(variable.value, { ...scope, within: [...scope.within, name] });
}

export async function valueOf(name: string, scope: Scope): Promise<string> {
  if (!isKnown(name)) return UNKNOWN;
  return scope.within.includes(name) && !lookUp(name, scope)?.simple ? "" : expandValue(name, scope);
}

async function shell(command: string, { makefile }: Scope): Promise<string> {
  return (await outputOf(makefile.step, command)).replaceAll("\n", " ");
}

const isTrue = (text: string, { makefile }: Scope): boolean =>
  /[^\s\0]/.test(text) || (!isKnown(text) && makefile.guess());

type Control = (body: string, scope: Scope) => Promise<string>;

const silent: Control = async (body, scope) => (await expand(body, scope)).slice(0, 0);

/** The functions that decide themselves which of their arguments are expanded, or that reach beyond text. */
const CONTROLS = new Map<string, Control>(
  Object.entries({
    async if(body, scope) {
      const [condition = "", then = "", otherwise = ""] = splitOutside(body, ",", 3);
      return expand(isTrue(await expand(condition, scope), scope) ? then : otherwise, scope);
    },
    async or(body, scope) {
      for (const part of splitOutside(body, ",")) {
        const value = await expand(part.trim(), scope);
        if (isTrue(value, scope)) return value;
      }
      return "";
    },
    async and(body, scope) {
      let value = "";
      for (const part of splitOutside(body, ","))
        if (!isTrue((value = await expand(part.trim(), scope)), scope)) return "";
      return value;
    },
    async foreach(body, scope) {
      const [name = "", list = "", text = ""] = splitOutside(body, ",", 3);
      const results = [];
      for (const word of wordsOf(await expand(list, scope))) {
        scope.makefile.step.takeTurns(0);
        results.push(await expand(text, withLocals(scope, { [name.trim()]: word })));
      }
      return results.join(" ");
    },
    async call(body, scope) {
      const [name = "", ...args] = await expandEach(splitOutside(body, ","), scope);
      if (!isKnown(name) || (scope.within.includes(name.trim()) && !args.every(isKnown))) return UNKNOWN;
      const numbered = Array.from({ length: Math.max(9, args.length) }, (_, index) => [index + 1, args[index] ?? ""]);
      return expandValue(name.trim(), withLocals(scope, { 0: name, ...Object.fromEntries(numbered) }));
    },
    async eval(body, scope) {
      checkNesting(scope.within.length);
      await scope.makefile.evaluate(await expand(body, scope), { ...scope, within: [...scope.within, "$(eval)"] });
      return "";
    },
    shell: async (body, scope) => shell(await expand(body, scope), scope),
    value: async (body, scope) => lookUp(await expand(body, scope), scope)?.value ?? "",
    origin: async (body, scope) => lookUp(await expand(body, scope), scope)?.origin ?? "undefined",
    async file(body, scope) {
      const [, operator, name = "", text = ""] = /^(<|>>?)\s*([^,]*)(?:,(.*))?$/s.exec(await expand(body, scope)) ?? [];
      const { step } = scope.makefile;
      const path = step.resolve(name.trim());
      if (operator === "<") return step.files.read(path)?.text.trimEnd() ?? "";
      step.emit({ kind: "write", path, mode: operator === ">" ? "replace" : "append", content: { text: `${text}\n` } });
      return "";
    },
    // An error would stop make, but one that is met only on a wrong guess must not hide the rest.
    error: silent,
    warning: silent,
    info: silent,
  } satisfies Record<string, Control>),
);

async function expandEach(texts: readonly string[], scope: Scope): Promise<string[]> {
  const results = [];
  for (const text of texts) results.push(await expand(text, scope));
  return results;
}

/** What stands between the brackets of `$(…)`. */
async function expandReference(inner: string, scope: Scope): Promise<string> {
  const [head = "", name = ""] = /^([a-z-]+)\s+/.exec(inner) ?? [];
  const body = inner.slice(head.length);
  const control = CONTROLS.get(name);
  if (control) return control(body, scope);
  const textFunction = TEXT_FUNCTIONS.get(name);
  if (textFunction) {
    const args = await expandEach(splitOutside(body, ",", textFunction.arity), scope);
    return textFunction.apply(args, scope.makefile.step);
  }
  if (head !== "") return UNKNOWN;
  const colon = findOutside(inner, ":");
  const equals = colon < 0 ? -1 : findOutside(inner, "=", colon);
  if (equals < 0) return valueOf(await expand(inner, scope), scope);
  const parts = [inner.slice(0, colon), inner.slice(colon + 1, equals), inner.slice(equals + 1)];
  const [variable = "", from = "", to = ""] = await expandEach(parts, scope);
  const stem = from.includes("%") ? "" : "%";
  return substitute(stem + from, stem + to, await valueOf(variable, scope));
}

export async function expand(text: string, scope: Scope): Promise<string> {
  let [result, from] = ["", 0];
  for (let at; (at = text.indexOf("$", from)) >= 0;) {
    const next = text.charAt(at + 1);
    const isBracketed = next === "(" || next === "{";
    const end = isBracketed ? closingOf(text, at + 1) : at + 1;
    if (end < 0) break;
    result += text.slice(from, at);
    if (isBracketed) result += await expandReference(text.slice(at + 2, end), scope);
    else result += next === "$" ? "$" : await valueOf(next, scope);
    if (result.length > MAX_EXPANSION) throw new LimitError("expands a makefile past the limit of 16 MiB");
    from = end + 1;
  }
  return result + text.slice(from);
}

/** What the variable is after the assignment; undefined when the assignment has no effect. */
export async function assigned(
  { name, operator, value, origin }: Assignment,
  scope: Scope,
): Promise<Variable | undefined> {
  const before = lookUp(name, scope);
  const isFixed = before?.origin === "command line" || before?.origin === "override";
  if ((isFixed && origin === "file") || (operator === "?=" && before)) return undefined;
  if (operator === "!=") return { value: await shell(await expand(value, scope), scope), simple: true, origin };
  if (operator.startsWith(":")) return { value: await expand(value, scope), simple: true, origin };
  if (operator !== "+=" || !before) return { value, origin };
  const added = before.simple ? await expand(value, scope) : value;
  return { value: before.value === "" ? added : `${before.value} ${added}`, simple: before.simple, origin };
}
