// Follows a program in the common form with the values that can be known, and takes both ways where one cannot.
import { checkNesting } from "../../limits.ts";
import { type Stream, UNKNOWN } from "../../text.ts";
import { type CallNode, type FunctionNode, type Jump, lookUp, type Node } from "./form.ts";
import type { Arguments, Invocation, Language, Native } from "./language.ts";
import { canonical, entryFor, memberOf, symbolValue } from "./members.ts";
import type { Process } from "./process.ts";
import { Branches, childOf, holderOf, read, type Scope } from "./scope.ts";
import { ANYTHING, type Closure, combinations, either, type Fields, fields, isAbsent, itemsOf } from "./values.ts";
import { known, list, madeFrom, NOTHING, optionsOf, scalar, toText, truthOf, typeOf } from "./values.ts";
import { UNSET, type Value } from "./values.ts";

/** A function that is given nothing known does the same each time. */
const MAX_BLIND_CALLS = 16;
const MAX_ITEMS = 100_000;
const CONSTRUCTORS = ["__init__", "constructor", "initialize"];

type Of<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export class Evaluator {
  readonly #language: Language;
  readonly #process: Process;
  readonly #branches = new Branches();
  readonly #running: FunctionNode[] = [];
  readonly #blindCalls = new Map<FunctionNode, number>();
  #jump: Jump | undefined;
  #returned: Value[] = [];
  #evaluations = 0;

  constructor(language: Language, process: Process) {
    this.#language = language;
    this.#process = process;
  }

  async evaluate(node: Node, scope: Scope): Promise<Value> {
    this.#process.spend();
    switch (node.kind) {
      case "constant":
        return node.value;
      case "name":
        return (
          read(scope, node.name) ??
          this.#language.unbound?.(node.name, this.#process) ??
          symbolValue(node.name, this.#language, this.#process)
        );
      case "member":
        return this.#member(await this.evaluate(node.object, scope), await this.evaluate(node.key, scope));
      case "list":
        return list((await this.#arguments(node.items, scope)).args);
      case "fields":
        return fields((await this.#arguments(node.entries, scope)).named);
      case "pair":
      case "spread":
        return this.evaluate(node.value, scope);
      case "function":
        return { kind: "closure", node, scope };
      case "call":
        return this.#call(node, scope);
      case "logic":
        return this.#logic(node, scope);
      case "assign": {
        const value = await this.evaluate(node.value, scope);
        await this.#bind(node.target, value, scope, node.local);
        return value;
      }
      case "block":
        return this.#block(node, scope);
      case "scope": {
        const inner = childOf(scope);
        const value = await this.evaluate(node.body, inner);
        return node.exported ? fields(inner.variables, "class") : value;
      }
      case "if": {
        const truth = truthOf(await this.evaluate(node.test, scope));
        if (truth !== undefined) return this.evaluate(truth ? node.yes : node.no, scope);
        return this.#anyOf([node.yes, node.no].map((way) => () => this.evaluate(way, scope)));
      }
      case "attempt": {
        const value = await this.evaluate(node.body, scope);
        this.#jump = undefined;
        return value;
      }
      case "each":
        return this.#each(node, scope);
      case "jump": {
        const value = node.value && (await this.evaluate(node.value, scope));
        if (value && node.to === "return") this.#returned.push(value);
        this.#jump = node.to;
        return NOTHING;
      }
    }
  }

  #member(object: Value, key: Value): Value {
    return memberOf(object, key, this.#language, this.#process);
  }

  /** Any one of the ways may be taken. Only a jump that all of them make is sure. */
  async #anyOf(ways: readonly (() => Promise<Value>)[]): Promise<Value> {
    if (ways.length === 1 && ways[0]) return ways[0]();
    const jumps = new Set<Jump | undefined>();
    const { cwd } = this.#process;
    const folders = new Set<string>();
    const attempts = ways.map((way) => async () => {
      this.#process.cwd = cwd;
      const value = await this.#process.start.maybe(way);
      if (this.#jump !== "exit") folders.add(this.#process.cwd);
      jumps.add(this.#jump);
      this.#jump = undefined;
      return value;
    });
    const values = await this.#branches.explore(attempts);
    this.#process.cwd = folders.size > 1 ? UNKNOWN : ([...folders][0] ?? cwd);
    if (jumps.size === 1) [this.#jump] = jumps;
    return either(values);
  }

  async #block({ body, gather }: Of<"block">, scope: Scope): Promise<Value> {
    const values: Value[] = [];
    for (const statement of body) {
      values.push(await this.evaluate(statement, scope));
      if (this.#jump) break;
    }
    return gather ? list(values) : (values.at(-1) ?? NOTHING);
  }

  async #logic(node: Of<"logic">, scope: Scope): Promise<Value> {
    const left = await this.evaluate(node.left, scope);
    const right = (): Promise<Value> => this.evaluate(node.right, scope);
    if (node.operator === "default") return isAbsent(left) ? right() : left;
    const decides = node.operator === "or";
    if (decides && left === UNSET && node.right.kind !== "jump") return right();
    const truth = truthOf(left);
    if (truth !== undefined) return truth === decides ? left : right();
    return this.#anyOf([async () => (decides ? left : scalar(false)), right]);
  }

  async #each(node: Of<"each">, scope: Scope): Promise<Value> {
    const values: Value[] = [];
    for (const item of itemsOf(await this.evaluate(node.items, scope))) {
      // One unknown item stands for all that are too many to follow.
      const isFollowed = this.#process.start.takeTurns(1);
      await this.#bind(node.target, isFollowed ? item : madeFrom([item]), scope, true);
      values.push(await this.evaluate(node.body, scope));
      const jump = this.#jump;
      if (jump === "continue" || jump === "break") this.#jump = undefined;
      if (!isFollowed || (jump && jump !== "continue")) break;
    }
    return list(values);
  }

  async #bind(target: Node, value: Value, scope: Scope, local: boolean): Promise<void> {
    if (target.kind === "name") {
      this.#branches.set((local ? scope : holderOf(scope, target.name)).variables, target.name, value);
    } else if (target.kind === "member") {
      this.#store(await this.evaluate(target.object, scope), await this.evaluate(target.key, scope), value);
    } else if (target.kind === "logic") {
      await this.#bind(target.left, isAbsent(value) ? await this.evaluate(target.right, scope) : value, scope, local);
    } else if (target.kind === "list") {
      for (const [at, part] of target.items.entries()) {
        const rest = (): Value => list([...itemsOf(value)].slice(value.kind === "list" ? at : 0));
        if (part.kind === "spread") await this.#bind(part.value, rest(), scope, local);
        else await this.#bind(part, this.#member(value, scalar(at)), scope, local);
      }
    } else if (target.kind === "fields") {
      for (const part of target.entries) {
        if (part.kind === "spread") await this.#bind(part.value, value, scope, local);
        if (part.kind !== "pair") continue;
        await this.#bind(part.value, this.#member(value, await this.evaluate(part.key, scope)), scope, local);
      }
    }
  }

  #store(object: Value, key: Value, value: Value): void {
    const name = known(key);
    if (object.kind === "list") object.items.push(value);
    else if (object.kind === "fields") this.#branches.set(object.fields, toText(key).text, value);
    else if (name && typeOf(object) === "Environment") this.#process.setVariable(name, toText(value).text);
  }

  async #arguments(nodes: readonly Node[], scope: Scope): Promise<Arguments> {
    let args: Value[] = [];
    const named = new Map<string, Value>();
    for (const node of nodes) {
      const value = await this.evaluate(node, scope);
      if (node.kind === "pair") named.set(toText(await this.evaluate(node.key, scope)).text, value);
      else if (node.kind !== "spread") args.push(value);
      else if (value.kind === "fields") for (const [name, field] of value.fields) named.set(name, field);
      else args = args.length > MAX_ITEMS ? [ANYTHING] : args.concat([...itemsOf(value)]);
    }
    return { args, named };
  }

  async #call({ callee, args, at, end }: CallNode, scope: Scope): Promise<Value> {
    const isMethod = callee.kind === "member";
    const target = await this.evaluate(isMethod ? callee.object : callee, scope);
    const key = isMethod ? await this.evaluate(callee.key, scope) : undefined;
    const given = await this.#arguments(args, scope);
    if (this.#jump === "exit") return NOTHING;
    if (at !== undefined && this.#evaluations === 0) this.#process.position = { start: at, end };
    return this.#anyOf(
      optionsOf(target).map(
        (one) => () => (key ? this.#method(one, key, given, scope) : this.#apply(one, given, scope)),
      ),
    );
  }

  async #method(self: Value, key: Value, given: Arguments, scope: Scope): Promise<Value> {
    const name = known(key) ?? "";
    const own = self.kind === "fields" ? self.fields.get(name) : undefined;
    if (own?.kind === "closure") return this.#enter(own, given.args, { named: given.named, preset: { this: self } });
    if (own) return this.#apply(own, given, scope);
    const { calls, getters } = this.#language;
    if (self.kind === "symbol") {
      const full = canonical(this.#language, `${self.name}.${name}`);
      if (lookUp(calls, full) ?? lookUp(getters, full)) return this.#apply(this.#member(self, key), given, scope);
    }
    const native = entryFor(calls, self, name);
    if (native) return this.#native(native, { ...given, args: [self, ...given.args] }, scope);
    return entryFor(getters, self, name)?.(this.#process, self) ?? this.#foreign(madeFrom([self]), given);
  }

  async #apply(callee: Value, given: Arguments, scope: Scope, preset?: Invocation["preset"]): Promise<Value> {
    if (callee.kind === "closure") return this.#enter(callee, given.args, { named: given.named, preset });
    if (callee.kind === "fields") return this.#construct(callee, given);
    // Ruby calls what other languages read, so a variable's value can arrive here.
    if (callee.kind !== "symbol") return callee.kind === "text" ? this.#foreign(callee, given) : callee;
    const native = lookUp(this.#language.calls, canonical(this.#language, callee.name));
    return native ? this.#native(native, given, scope) : this.#foreign(ANYTHING, given);
  }

  async #construct(type: Fields, { args, named }: Arguments): Promise<Value> {
    const instance = fields(type.fields);
    const start = CONSTRUCTORS.map((name) => type.fields.get(name)).find(Boolean);
    if (start?.kind === "closure") await this.#enter(start, args, { named, preset: { this: instance } });
    else for (const [name, value] of named) instance.fields.set(name, value);
    return instance;
  }

  /** A call that no table knows. It may call the functions that it is given, with values like its result. */
  async #foreign(result: Value, { args }: Arguments): Promise<Value> {
    for (const arg of args) {
      if (arg.kind !== "closure") continue;
      const guesses = arg.node.parameters.map(() => result);
      const attempt = (): Promise<Value> => this.#process.guess(() => this.#enter(arg, guesses, {}));
      await this.#anyOf([attempt, async () => NOTHING]);
    }
    return result;
  }

  #native(native: Native, { args, named }: Arguments, scope: Scope): Promise<Value> {
    const attempt = async (row: Value[]): Promise<Value> => {
      const result = await native({
        args: row,
        named,
        process: this.#process,
        invoke: (callee, inner, invocation) =>
          this.#apply(callee, { args: inner, named: invocation?.named ?? new Map() }, scope, invocation?.preset),
        evaluate: (code) => this.#evaluateText(code, scope),
        member: (object, key) => this.#member(object, key),
        exit: () => void (this.#jump = "exit"),
        variable: (name) => read(scope, name),
        setVariable: (name, value) => this.#branches.set(holderOf(scope, name).variables, name, value),
      });
      await this.#process.start.settle();
      return result ?? ANYTHING;
    };
    return this.#anyOf(combinations(args).map((row) => () => attempt(row)));
  }

  async #evaluateText(code: Stream, scope: Scope): Promise<Value> {
    checkNesting(this.#evaluations + 1);
    if (!this.#process.step.admit(code)) return ANYTHING;
    this.#evaluations++;
    const value = await this.evaluate(await this.#language.parse(code.text), scope);
    this.#evaluations--;
    if (this.#jump !== "exit") this.#jump = undefined;
    return value;
  }

  /** Recursion is followed only down a listing of real files, which ends. */
  #isWorthEntering(node: FunctionNode, inputs: readonly Value[]): boolean {
    const paths = inputs.filter((input) => input.kind === "text" && truthOf(input));
    if (this.#running.includes(node)) return paths.some((path) => known(path) && toText(path).swept);
    const isTold = paths.length > 0 || inputs.some((input) => input.kind === "list" || input.kind === "fields");
    if (isTold && (!this.#process.isWeary || paths.some((path) => toText(path).swept))) return true;
    const count = (this.#blindCalls.get(node) ?? 0) + 1;
    this.#blindCalls.set(node, count);
    return count <= MAX_BLIND_CALLS;
  }

  async #enter({ node, scope: outer }: Closure, args: readonly Value[], { named, preset }: Invocation): Promise<Value> {
    const inputs = [...args, ...(named?.values() ?? []), ...Object.values(preset ?? {})];
    if (!this.#isWorthEntering(node, inputs)) return madeFrom(args);
    checkNesting(this.#running.length + 1);
    const scope = childOf(outer);
    for (const [name, value] of Object.entries(preset ?? {})) scope.variables.set(name, value);
    const waiting = [...args];
    for (const { target, fallback, rest, flag } of node.parameters) {
      const byName = target.kind === "name" ? named?.get(target.name) : undefined;
      const given = byName ?? (rest ? list(waiting.splice(0)) : flag ? undefined : waiting.shift());
      const value = (given === UNSET ? undefined : given) ?? (fallback && (await this.evaluate(fallback, scope)));
      await this.#bind(target, value ?? given ?? NOTHING, scope, true);
    }
    const [outerReturns, returns] = [this.#returned, (this.#returned = [])];
    this.#running.push(node);
    const last = await this.evaluate(node.body, scope);
    this.#running.pop();
    this.#returned = outerReturns;
    const reachesEnd = !this.#jump || returns.length === 0;
    if (this.#jump !== "exit") this.#jump = undefined;
    return either(reachesEnd ? [...returns, last] : returns);
  }
}
