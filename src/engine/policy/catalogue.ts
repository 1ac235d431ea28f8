import { once } from "../remember.ts";
import { argumentsTest, partsOf, type InvocationTest } from "./command-pattern.ts";
import { locationTest, type Location } from "./path-pattern.ts";
import type { CommandRule, Policy } from "./policy.ts";
import type { Pack } from "./schema.ts";
import { anyOf, wildcard, type Test } from "./wildcards.ts";

export type RuleSource = Omit<Pack["rules"][number], "examples">;

export interface Source extends Pick<Pack, "secrets" | "possibleSecrets" | "remade"> {
  readonly rules: readonly RuleSource[];
}

/** What one layer brings. Each part is indexed or compiled when it is first needed. */
export interface Catalogue extends Omit<Policy, "level" | "rule"> {
  find(id: string): RuleSource | undefined;
}

export function anyArguments(patterns: readonly string[]): InvocationTest {
  const tests = once(() => patterns.map((pattern) => argumentsTest(partsOf(pattern))));
  return (invocation) => tests().some((test) => test(invocation));
}

function indexByProgram(rules: readonly RuleSource[]): (program: string) => readonly CommandRule[] {
  const named = new Map<string, CommandRule[]>();
  const wild: { fits: Test; entry: CommandRule }[] = [];
  for (const { id, when = [], unless = [], onOutput = false } of rules) {
    const isExempt = anyArguments(unless);
    for (const pattern of when) {
      const test = once(() => argumentsTest(partsOf(pattern).slice(1)));
      const entry: CommandRule = { id, onOutput, matches: (invocation) => test()(invocation) && !isExempt(invocation) };
      for (const program of (/\S+/.exec(pattern)?.[0] ?? "").toLowerCase().split("|")) {
        if (program.includes("*")) wild.push({ fits: wildcard(program), entry });
        else if (named.has(program)) named.get(program)?.push(entry);
        else named.set(program, [entry]);
      }
    }
  }
  return (program) =>
    (named.get(program) ?? []).concat(wild.flatMap(({ fits, entry }) => (fits(program) ? entry : [])));
}

export function makeCatalogue(sources: readonly Source[]): Catalogue {
  const rules = sources.flatMap((source) => source.rules);
  const byId = once(() => new Map(rules.map((rule) => [rule.id, rule])));
  const byProgram = once(() => indexByProgram(rules));
  const fileRules = once(() =>
    rules.flatMap(({ id, files, keys }) =>
      files
        ? { rule: { id, coversKey: keys && anyOf(keys.map((key) => key.toLowerCase())) }, covers: locationTest(files) }
        : [],
    ),
  );
  const remade = {
    folder: once(() => anyOf(sources.flatMap((source) => source.remade?.folders ?? []))),
    file: once(() => anyOf(sources.flatMap((source) => source.remade?.files ?? []))),
  };
  return {
    find: (id) => byId().get(id),
    commandRules: (program) => byProgram()(program),
    fileRules: (location: Location) => fileRules().flatMap(({ rule, covers }) => (covers(location) ? rule : [])),
    isSecret: locationTest(sources.flatMap((source) => source.secrets ?? [])),
    mayBeSecret: locationTest(sources.flatMap((source) => source.possibleSecrets ?? [])),
    isRemade: (name, type) => remade[type]()(name),
  };
}
