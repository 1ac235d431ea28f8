import { once } from "../remember.ts";
import { argumentsTest, partsOf, type InvocationTest } from "./command-pattern.ts";
import { locationTest, type Location } from "./path-pattern.ts";
import type { CommandRule, Policy } from "./policy.ts";
import type { Pack } from "./schema.ts";
import { anyOf, wildcard } from "./wildcards.ts";

export type RuleSource = Omit<Pack["rules"][number], "examples"> & { readonly expression?: RegExp };

export interface Source extends Pick<Pack, "secrets" | "possibleSecrets" | "remade"> {
  readonly rules: readonly RuleSource[];
}

/** What one layer brings. Each part is indexed or compiled when it is first needed. */
export interface Catalogue extends Omit<Policy, "level" | "rule" | "protectedFolders"> {
  find(id: string): RuleSource | undefined;
}

export function anyArguments(patterns: readonly string[]): InvocationTest {
  const tests = once(() => patterns.map((pattern) => argumentsTest(partsOf(pattern))));
  return (invocation) => tests().some((test) => test(invocation));
}

function compileRule({ id, unless = [], onOutput = false }: RuleSource, pattern: string): CommandRule {
  const fits = once(() => argumentsTest(partsOf(pattern).slice(1)));
  const isExempt = anyArguments(unless);
  return { id, onOutput, matches: (invocation) => fits()(invocation) && !isExempt(invocation) };
}

const FIRST_WORD = /\S+/;
const MOST_PROGRAMS_REMEMBERED = 2000;

/** A hook's process looks up a program or two, so a search by text costs less than building an index. */
function searchByProgram(rules: readonly RuleSource[]): (program: string) => readonly CommandRule[] {
  const remembered = new Map<string, CommandRule[]>();
  const search = (program: string): CommandRule[] => {
    const found: CommandRule[] = [];
    for (const rule of rules) {
      for (const pattern of rule.when ?? []) {
        const head = FIRST_WORD.exec(pattern)?.[0].toLowerCase() ?? "";
        const mayFit = head.includes(program) || head.includes("*");
        if (mayFit && head.split("|").some((name) => wildcard(name)(program))) found.push(compileRule(rule, pattern));
      }
    }
    return found;
  };
  return (program) => {
    if (remembered.size > MOST_PROGRAMS_REMEMBERED) remembered.clear();
    const found = remembered.get(program) ?? search(program);
    remembered.set(program, found);
    return found;
  };
}

export function makeCatalogue(sources: readonly Source[]): Catalogue {
  const rules = sources.flatMap((source) => source.rules);
  const byId = once(() => new Map(rules.map((rule) => [rule.id, rule])));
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
    ruleIds: () => rules.map(({ id }) => id),
    commandRules: searchByProgram(rules),
    expressionRules: once(() => rules.flatMap(({ id, expression }) => (expression ? { id, expression } : []))),
    fileRules: (location: Location) => fileRules().flatMap(({ rule, covers }) => (covers(location) ? rule : [])),
    isSecret: locationTest(sources.flatMap((source) => source.secrets ?? [])),
    mayBeSecret: locationTest(sources.flatMap((source) => source.possibleSecrets ?? [])),
    isRemade: (name, type) => remade[type]()(name),
  };
}
