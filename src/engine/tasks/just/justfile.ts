import { join, parentOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { findIn, readSource } from "../documents.ts";
import { isName, Parser, textOf, type Expression } from "./expression.ts";

interface Parameter {
  readonly name: string;
  readonly isVariadic: boolean;
  readonly isExported: boolean;
  readonly fallback: Expression | undefined;
}

export interface Dependency {
  /** With the modules on the way to it. */
  readonly path: readonly string[];
  readonly args: readonly Expression[];
}

export interface Recipe {
  readonly name: string;
  /** The file that it stands in, which may be an imported one. */
  readonly path: string;
  /** Each with the first string in its brackets. */
  readonly attributes: ReadonlyMap<string, string>;
  readonly parameters: readonly Parameter[];
  readonly before: readonly Dependency[];
  readonly after: readonly Dependency[];
  /** Without their common indentation. */
  readonly lines: readonly { readonly text: string; readonly place: string }[];
}

export interface Justfile {
  readonly path: string;
  readonly settings: Map<string, string>;
  readonly variables: Map<string, { readonly value: Expression; readonly isExported: boolean }>;
  readonly recipes: Map<string, Recipe>;
  readonly aliases: Map<string, readonly string[]>;
  readonly modules: Map<string, string>;
}

export const JUSTFILE_NAMES = ["justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile"];

const SYSTEMS: Readonly<Record<string, readonly string[]>> = {
  linux: ["linux", "unix"],
  darwin: ["macos", "unix"],
  win32: ["windows"],
};

function restOfLine(parser: Parser): string[] {
  const tokens = [];
  for (let token; (token = parser.next()) !== "\n" && token !== "";) tokens.push(token);
  return tokens;
}

const firstText = (tokens: readonly string[]): string | undefined =>
  tokens.map(textOf).find((text) => text !== undefined);

function readAttributes(parser: Parser, attributes: Map<string, string>): void {
  let name = "";
  for (const token of restOfLine(parser)) {
    if (isName(token)) attributes.set((name = token), "");
    else if (attributes.get(name) === "") attributes.set(name, textOf(token) ?? "");
  }
}

function readParameters(parser: Parser): Parameter[] {
  const parameters = [];
  for (;;) {
    const isVariadic = parser.accept("+") || parser.accept("*");
    const isExported = parser.accept("$");
    if (!isName(parser.peek())) return parameters;
    const name = parser.next();
    parameters.push({ name, isVariadic, isExported, fallback: parser.accept("=") ? parser.value() : undefined });
  }
}

function readDependencies(parser: Parser): Dependency[] {
  const dependencies = [];
  for (let hasArgs; (hasArgs = parser.accept("(")) || isName(parser.peek());) {
    const path = [parser.next()];
    while (parser.accept("::")) path.push(parser.next());
    dependencies.push({ path, args: hasArgs ? parser.list(")") : [] });
  }
  return dependencies;
}

function readBody(parser: Parser, file: string, lineAt: (offset: number) => number): Recipe["lines"] {
  const line = /(?:[ \t].*)?\n/y;
  const first = lineAt(parser.at);
  const texts = [];
  line.lastIndex = parser.at;
  for (let match; (match = line.exec(parser.text)); parser.at = line.lastIndex) texts.push(match[0].slice(0, -1));
  const indent = texts.find((text) => text.trim() !== "")?.search(/\S/) ?? 0;
  return texts
    .map((text, index) => ({ text: text.slice(indent), place: `${file}:${first + index}` }))
    .filter(({ text }) => text.trim() !== "");
}

function findModule(step: Step, folder: string, name: string, given: string | undefined): string | undefined {
  const base = given ?? name;
  const inside = ["mod.just", ...JUSTFILE_NAMES].map((file) => join(base, file));
  const found = findIn(step, folder, [given ?? `${name}.just`, ...inside]);
  return found && step.resolve(found);
}

function readInto(justfile: Justfile, path: string, step: Step, seen: Set<string>): void {
  const source = seen.has(path) ? undefined : readSource(step, path);
  if (source === undefined) return;
  seen.add(path);
  const parser = new Parser(`${source}\n`);
  const here = step.with({ cwd: parentOf(path) });
  let [line, counted] = [1, 0];
  const lineAt = (offset: number): number => {
    for (; counted < offset; counted++) if (source[counted] === "\n") line++;
    return line;
  };
  let attributes = new Map<string, string>();
  for (let token; (token = parser.next()) !== "";) {
    if (token === "[") readAttributes(parser, attributes);
    if (!isName(token)) continue;
    const start = parser.at;
    const tokens = restOfLine(parser);
    const [name = "", ...rest] = tokens.filter((part) => part !== "?");
    const isRecipe = tokens.includes(":") && !tokens.includes(":=");
    if (!isRecipe && token === "set" && name !== ":=") {
      justfile.settings.set(name, firstText(rest) ?? rest[1] ?? "true");
    } else if (!isRecipe && token === "alias" && name !== ":=") {
      justfile.aliases.set(name, rest.filter(isName));
    } else if (!isRecipe && token === "import") {
      readInto(
        justfile,
        here.resolve((firstText(tokens) ?? "").replace(/^~/, step.variable("HOME") ?? "~")),
        step,
        seen,
      );
    } else if (!isRecipe && token === "mod" && name !== ":=") {
      const found = findModule(step, here.cwd, name, firstText(rest));
      if (found) justfile.modules.set(name, found);
    } else if (tokens.includes(":=")) {
      parser.at = start;
      const variable = parser.accept(":=") ? token : parser.next();
      parser.accept(":=");
      justfile.variables.set(variable, { value: parser.expression(), isExported: token === "export" });
    } else if (isRecipe) {
      parser.at = start;
      const parameters = readParameters(parser);
      parser.accept(":");
      const before = readDependencies(parser);
      const after = parser.accept("&&") ? readDependencies(parser) : [];
      restOfLine(parser);
      const lines = readBody(parser, step.show(path), lineAt);
      const systems = Object.values(SYSTEMS)
        .flat()
        .filter((system) => attributes.has(system));
      const isForHere =
        systems.length === 0 || SYSTEMS[step.situation.platform]?.some((system) => attributes.has(system));
      if (isForHere) justfile.recipes.set(token, { name: token, path, attributes, parameters, before, after, lines });
    }
    attributes = new Map();
  }
}

export function readJustfile(step: Step, path: string): Justfile {
  const justfile: Justfile = {
    path,
    settings: new Map(),
    variables: new Map(),
    recipes: new Map(),
    aliases: new Map(),
    modules: new Map(),
  };
  readInto(justfile, path, step, new Set());
  return justfile;
}
