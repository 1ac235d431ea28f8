// Reads a makefile as make does: line by line, expanding as it goes.
import { append } from "../../branches.ts";
import { checkNesting } from "../../limits.ts";
import { join } from "../../paths.ts";
import { isKnown, OPAQUE } from "../../text.ts";
import { readSource } from "../documents.ts";
import { Conditionals } from "./conditionals.ts";
import { assigned, expand } from "./expand.ts";
import { wildcard } from "./functions.ts";
import type { Assignment, RecipeLine, Rule, Scope } from "./makefile.ts";
import { findOutside, splitOutside, stemOf, withStem, wordsOf } from "./text.ts";

interface Line {
  readonly text: string;
  readonly number: number;
}

const MODIFIERS = /^(?:(?:export|override|private)\s+(?![:?+!]*=))*/;

/** A backslash at the end of a line joins the next one to it. */
function* linesOf(source: string): Generator<Line, undefined> {
  let pending: string[] = [];
  for (const [index, text] of [...source.split("\n"), ""].entries()) {
    pending.push(text);
    if (text.replaceAll("\\\\", "").endsWith("\\")) continue;
    yield { text: pending.join("\n"), number: index + 2 - pending.length };
    pending = [];
  }
}

const joined = (text: string): string =>
  text
    .split("\\\n")
    .map((part) => part.trim())
    .join(" ");

const withoutComment = (text: string): string => (splitOutside(text, "#", 2)[0] ?? "").replaceAll("\\#", "#");

async function parseAssignment(line: string, scope: Scope): Promise<Assignment | undefined> {
  const modifiers = MODIFIERS.exec(line)?.[0] ?? "";
  const at = findOutside(line, ":=");
  const operator = at < 0 ? undefined : /^(?::{1,3}=|=)/.exec(line.slice(at))?.[0];
  if (operator === undefined) return undefined;
  const start = operator === "=" && /[?+!]/.test(line.charAt(at - 1)) ? at - 1 : at;
  const name = (await expand(line.slice(modifiers.length, start), scope)).trim();
  if (modifiers.includes("export")) scope.makefile.exported.add(name);
  const end = at + operator.length;
  const origin = modifiers.includes("override") ? "override" : "file";
  return { name, operator: line.slice(start, end), value: line.slice(end).trimStart(), origin };
}

async function assign(assignment: Assignment, scope: Scope): Promise<void> {
  const variable = await assigned(assignment, scope);
  if (variable) scope.makefile.variables.set(assignment.name, variable);
}

function bodyOfDefine(lines: Iterator<Line, undefined>): string {
  const body = [];
  for (let depth = 1, line; (line = lines.next().value); body.push(line.text)) {
    if (/^\s*define\s/.test(line.text)) depth++;
    if (/^\s*endef\b/.test(line.text) && --depth === 0) break;
  }
  return body.join("\n");
}

const namesIn = (text: string): string[] => wordsOf(text).map((name) => name.replace(/^\.\/(?=.)/, ""));

function addRules(targets: string[], rest: string, doubleColon: boolean, recipe: RecipeLine[], scope: Scope): void {
  const { makefile } = scope;
  // `objects: %.o: %.c` gives each of its targets the prerequisites for its own stem.
  const [, pattern, listed = rest] = /^\s*(\S*%[^\s:]*)\s*:(.*)$/s.exec(rest) ?? [];
  const [normal = [], ordered = []] = listed.split("|").map(namesIn);
  for (const target of targets) {
    const stem = pattern === undefined ? undefined : stemOf(pattern, target);
    const fill = (names: string[]): string[] =>
      stem === undefined ? names : names.map((name) => withStem(name, stem));
    const rule: Rule = { target, prerequisites: fill(normal), orderOnly: fill(ordered), recipe, doubleColon, stem };
    if (target.includes("%")) makefile.patternRules.push(rule);
    else append(makefile.rules, target, rule);
    if (!/^\.[^/]*$|%/.test(target) && !makefile.lookUp(".DEFAULT_GOAL")?.value) {
      makefile.variables.set(".DEFAULT_GOAL", { value: target, simple: true, origin: "file" });
    }
  }
}

/** Gives the recipe that the following lines fill; undefined when the line holds no rule. */
async function readRule(line: string, place: string, scope: Scope): Promise<RecipeLine[] | undefined> {
  // Text without a colon of its own, such as an `$(eval)`, may still expand to a rule.
  const text = findOutside(line, ":") < 0 ? (await expand(line, scope)).replaceAll("$", "$$$$") : line;
  const [head = "", tail] = splitOutside(text, ":", 2);
  if (tail === undefined) return undefined;
  const targets = namesIn(await expand(head.replace(/&$/, ""), scope));
  const [rest = "", inline] = splitOutside(tail.replace(/^:/, ""), ";", 2);
  const assignment = await parseAssignment(rest.trim(), scope);
  if (assignment) {
    scope.makefile.targetAssignments.push(...targets.map((target) => ({ target, assignment })));
    return undefined;
  }
  const recipe = inline === undefined ? [] : [{ text: inline, place }];
  addRules(targets, await expand(rest, scope), tail[0] === ":", recipe, scope);
  return recipe;
}

async function include(names: string, scope: Scope): Promise<void> {
  const { step, includeFolders } = scope.makefile;
  for (const name of wordsOf(await expand(names, scope))) {
    if (!isKnown(name)) step.admit(OPAQUE);
    const places = [name, ...includeFolders.map((folder) => join(folder, name))];
    const found = places.map((place) => wildcard(place, step)).find((paths) => paths.length > 0);
    for (const path of found ?? []) await readMakefile(path, scope);
  }
}

/** False when the line is no directive. */
async function readDirective(line: string, scope: Scope): Promise<boolean> {
  const { makefile } = scope;
  const [, directive, rest = ""] = /^([-s]?include|export|unexport|undefine|vpath|load)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (directive?.endsWith("include")) await include(rest, scope);
  if (directive === "undefine") makefile.variables.delete((await expand(rest, scope)).trim());
  if (directive === "export") {
    makefile.exportsAll ||= rest === "";
    for (const name of wordsOf(await expand(rest, scope))) makefile.exported.add(name);
  }
  return directive !== undefined;
}

export async function readText(source: string, scope: Scope, file?: string): Promise<void> {
  const conditionals = new Conditionals();
  const lines = linesOf(source);
  let recipe: RecipeLine[] | undefined;
  for (const { text, number } of lines) {
    const place = file === undefined ? "$(eval)" : `${file}:${number}`;
    const prefix = scope.makefile.variables.get(".RECIPEPREFIX")?.value[0] ?? "\t";
    if (recipe && text[0] === prefix) {
      if (conditionals.isActive) recipe.push({ text: text.slice(1).replaceAll(`\n${prefix}`, "\n"), place });
      continue;
    }
    const line = withoutComment(joined(text));
    if (line === "" || (await conditionals.take(line, scope))) continue;
    const definition = /^((?:(?:export|override)\s+)*)define\s+([^\s=]+?)\s*([:?+!]*=)?\s*$/.exec(line);
    const body = definition && bodyOfDefine(lines);
    if (!conditionals.isActive) continue;
    const assignment = await parseAssignment(
      definition ? `${definition[1]}${definition[2]}${definition[3] ?? "="}` : line,
      scope,
    );
    if (assignment) await assign({ ...assignment, value: body ?? assignment.value }, scope);
    recipe = assignment || (await readDirective(line, scope)) ? undefined : await readRule(line, place, scope);
  }
}

export async function readMakefile(name: string, scope: Scope): Promise<void> {
  const { step, variables } = scope.makefile;
  const path = step.resolve(name);
  const source = name === "-" ? (step.admit(step.stdin) ? step.stdin.text : undefined) : readSource(step, path);
  if (source === undefined) return;
  checkNesting(scope.within.length);
  const list = `${variables.get("MAKEFILE_LIST")?.value ?? ""} ${name}`.trimStart();
  variables.set("MAKEFILE_LIST", { value: list, simple: true, origin: "file" });
  await readText(source, { ...scope, within: [...scope.within, `include ${name}`] }, step.show(path));
}
