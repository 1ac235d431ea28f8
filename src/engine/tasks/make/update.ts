// Decides which recipes a goal sets off, and in what order.
import { remember } from "../../remember.ts";
import { isKnown } from "../../text.ts";
import { assigned } from "./expand.ts";
import { wildcard } from "./functions.ts";
import type { Makefile, Rule, Scope } from "./makefile.ts";
import { runRecipe, type Run } from "./recipe.ts";
import { stemOf, withStem } from "./text.ts";

const MAX_CHAIN = 3;

const hasRecipe = ({ recipe }: Rule): boolean => recipe.length > 0;

/** The pattern rule as it applies to one target. Without a slash, the pattern is matched against the name alone. */
function instantiate(rule: Rule, target: string): Rule | undefined {
  const folder = rule.target.includes("/") ? "" : target.slice(0, target.lastIndexOf("/") + 1);
  const stem = stemOf(rule.target, target.slice(folder.length));
  if (!stem) return undefined;
  const fill = (name: string): string => (name.includes("%") ? folder + withStem(name, stem) : name);
  const [prerequisites, orderOnly] = [rule.prerequisites.map(fill), rule.orderOnly.map(fill)];
  return { ...rule, target, stem: folder + stem, prerequisites, orderOnly };
}

export class Updater {
  readonly #makefile: Makefile;
  readonly #run: Run;
  readonly #phony: ReadonlySet<string>;
  /** Whether each target that has been visited was remade. */
  readonly #remade = new Map<string, boolean>();

  constructor(makefile: Makefile, run: Run) {
    this.#makefile = makefile;
    this.#run = run;
    this.#phony = new Set(makefile.listedUnder(".PHONY"));
  }

  /** Undefined for no file. One that an earlier step made is the newest. Like make, it looks at each file once. */
  readonly #timeOf = remember((name: string): number | undefined => {
    const { files, situation } = this.#makefile.step;
    const path = files.real(this.#makefile.step.resolve(name));
    if (this.#phony.has(name) || files.type(path) === undefined) return undefined;
    return (files.touched().has(path) ? undefined : situation.facts.modified(path)) ?? Number.MAX_VALUE;
  });

  #patternRuleFor(target: string, depth = 0): Rule | undefined {
    const canBeMade = (name: string): boolean =>
      this.#makefile.rules.has(name) ||
      this.#timeOf(name) !== undefined ||
      (depth < MAX_CHAIN && this.#patternRuleFor(name, depth + 1) !== undefined);
    return this.#makefile.patternRules
      .flatMap((rule) => (hasRecipe(rule) && instantiate(rule, target)) || [])
      .sort((one, other) => (one.stem?.length ?? 0) - (other.stem?.length ?? 0))
      .find(({ prerequisites }) => prerequisites.every(canBeMade));
  }

  /** Single-colon rules for one target count as one, with the last recipe. */
  #rulesFor(target: string): Rule[] {
    const { rules } = this.#makefile;
    const own = rules.get(target) ?? [];
    if (own.some(({ doubleColon }) => doubleColon)) return own;
    const fallback = own.length === 0 && this.#timeOf(target) === undefined ? rules.get(".DEFAULT")?.[0] : undefined;
    const main =
      own.findLast(hasRecipe) ??
      (this.#phony.has(target) ? undefined : this.#patternRuleFor(target)) ??
      own[0] ??
      fallback;
    if (!main) return [];
    const all = [main, ...own.filter((rule) => rule !== main)];
    const names = (kind: "prerequisites" | "orderOnly"): string[] =>
      all
        .flatMap((rule) => rule[kind])
        .flatMap((name) => (/[*?]/.test(name) ? wildcard(name, this.#makefile.step) : name));
    return [{ ...main, target, prerequisites: names("prerequisites"), orderOnly: names("orderOnly") }];
  }

  /** A target's own variables also hold for its prerequisites. */
  async #scopeFor(target: string, outer: Scope): Promise<Scope> {
    let scope = outer;
    for (const { target: pattern, assignment } of this.#makefile.targetAssignments) {
      const variable = stemOf(pattern, target) === undefined ? undefined : await assigned(assignment, scope);
      if (variable) scope = { ...scope, locals: new Map(scope.locals).set(assignment.name, variable) };
    }
    return scope;
  }

  /** Gives whether the target is remade. */
  async update(target: string, outer: Scope): Promise<boolean> {
    const known = this.#remade.get(target);
    if (known !== undefined || !isKnown(target)) return known ?? true;
    this.#remade.set(target, false);
    const scope = await this.#scopeFor(target, outer);
    const time = this.#timeOf(target);
    for (const rule of this.#rulesFor(target)) {
      let isStale = time === undefined || this.#run.remakesAll || (rule.doubleColon && rule.prerequisites.length === 0);
      for (const name of rule.prerequisites) {
        const isRemade = this.#remade.get(name) ?? (await this.update(name, scope));
        isStale ||= isRemade || (this.#timeOf(name) ?? Infinity) > (time ?? 0);
      }
      for (const name of rule.orderOnly) await this.update(name, scope);
      if (!isStale) continue;
      if (hasRecipe(rule) || time === undefined) this.#remade.set(target, true);
      // A large build compiles thousands of files by one pattern. The first fifty show what it does.
      const isRoutine = rule.stem !== undefined && /\.(?:o|obj|lo|d)$/.test(target);
      if (!isRoutine || this.#makefile.step.takeTurns(10)) await runRecipe(rule, scope, this.#run);
    }
    return this.#remade.get(target) ?? false;
  }
}
