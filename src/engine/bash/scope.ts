import { derive, UNKNOWN, type Stream } from "../text.ts";

/** A variable's elements: one for a plain variable, none when it is unset. */
export type Value = readonly Stream[];

const MAX_CANDIDATES = 8;

const keyOf = (value: Value): string => JSON.stringify(value.map(({ text }) => text));

export const blur = (candidates: readonly Value[]): Value => [derive(UNKNOWN, candidates.flat())];

/** Variables, in layers: a branch or subshell writes to its own, so leaving one costs only what it changed. */
export class Scope {
  readonly #outer: Scope | undefined;
  readonly #own = new Map<string, readonly Value[]>();

  constructor(outer?: Scope) {
    this.#outer = outer;
  }

  /** Every value that the variable may hold here. Undefined when this shell has not touched it. */
  candidates(name: string): readonly Value[] | undefined {
    return this.#own.get(name) ?? this.#outer?.candidates(name);
  }

  set(name: string, candidates: readonly Value[]): void {
    const distinct =
      candidates.length > 1 ? [...new Map(candidates.map((value) => [keyOf(value), value])).values()] : candidates;
    this.#own.set(name, distinct.length > MAX_CANDIDATES ? [blur(distinct)] : distinct);
  }

  /** Takes over what the branches changed, as candidates, since any one of them may have run. */
  join(branches: readonly Scope[], inherited: (name: string) => readonly Value[]): void {
    for (const name of new Set(branches.flatMap((branch) => [...branch.#own.keys()]))) {
      this.set(
        name,
        branches.flatMap((branch) => branch.candidates(name) ?? inherited(name)),
      );
    }
  }
}
