import type { Step } from "../../step.ts";
import { UNKNOWN } from "../../text.ts";

export interface Variable {
  readonly value: string;
  /** Already expanded, as by `:=`. */
  readonly simple?: boolean;
  readonly origin: "default" | "environment" | "file" | "command line" | "override" | "automatic";
}

export interface Assignment {
  readonly name: string;
  readonly operator: string;
  readonly value: string;
  readonly origin: Variable["origin"];
}

export interface RecipeLine {
  readonly text: string;
  /** "Makefile:12". */
  readonly place: string;
}

export interface Rule {
  /** May hold a `%`. */
  readonly target: string;
  readonly prerequisites: readonly string[];
  readonly orderOnly: readonly string[];
  readonly recipe: RecipeLine[];
  readonly doubleColon: boolean;
  readonly stem?: string;
}

/** Where text is expanded. */
export interface Scope {
  readonly makefile: Makefile;
  /** Those of a target, a `foreach` or a `call`. */
  readonly locals: ReadonlyMap<string, Variable>;
  /** The variables whose values are being expanded. */
  readonly within: readonly string[];
}

const DEFAULTS = new Map(
  Object.entries({
    ".FEATURES": UNKNOWN,
    AR: "ar",
    CC: "cc",
    CXX: "g++",
    MAKE: "make",
    MAKE_HOST: UNKNOWN,
    MAKE_VERSION: UNKNOWN,
    RM: "rm -f",
    SHELL: "/bin/sh",
  }),
);
const MAX_GUESS_DEPTH = 3;

/** What one reading of a project's makefiles has found so far. */
export class Makefile {
  readonly step: Step;
  readonly variables = new Map<string, Variable>();
  readonly rules = new Map<string, Rule[]>();
  readonly patternRules: Rule[] = [];
  readonly targetAssignments: { readonly target: string; readonly assignment: Assignment }[] = [];
  readonly exported = new Set<string>();
  readonly includeFolders: string[] = [];
  exportsAll = false;
  /** How many readings it takes to go each way at the conditions that could not be worked out. */
  readings = 1;
  /** Reads the text of an `$(eval)`. Handed in, since reading in turn expands. */
  readonly evaluate: (text: string, scope: Scope) => Promise<void>;
  readonly #reading: number;

  constructor(step: Step, reading: number, evaluate: Makefile["evaluate"]) {
    this.step = step;
    this.#reading = reading;
    this.evaluate = evaluate;
  }

  get scope(): Scope {
    return { makefile: this, locals: new Map(), within: [] };
  }

  lookUp(name: string): Variable | undefined {
    const own = this.variables.get(name);
    if (own) return own;
    const inherited = name === "PWD" ? this.step.cwd : this.step.variable(name);
    if (inherited !== undefined && name !== "SHELL") return { value: inherited, simple: true, origin: "environment" };
    const value = DEFAULTS.get(name);
    return value === undefined ? undefined : { value, origin: "default" };
  }

  /** Which way this reading goes at a condition that cannot be worked out, inside `depth` others like it. */
  guess(depth = 0): boolean {
    const level = depth % MAX_GUESS_DEPTH;
    this.readings = Math.max(this.readings, 2 << level);
    return ((this.#reading >> level) & 1) === 0;
  }

  /** The prerequisites of a special target such as `.PHONY`. */
  listedUnder(target: string): string[] {
    return this.rules.get(target)?.flatMap(({ prerequisites }) => prerequisites) ?? [];
  }
}
