import type { Function as FunctionNode, Statement } from "unbash";
import type { Step, StepChanges } from "../step.ts";
import { concat, derive, EMPTY, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { blur, Scope, type Value } from "./scope.ts";

/** The folder as `pwd` spells it and as it really is. Kept among the variables so that branches treat it alike. */
export const FOLDER = "/";
export const ARGUMENTS = "@";

export interface Result {
  /** Undefined when it may go either way. */
  readonly ok?: boolean;
  readonly jump?: "exit" | "return" | "break" | "continue";
  /** After a `cd` that may fail: where the shell is if it did. */
  readonly folderIfFailed?: readonly Value[];
}

export const EITHER_WAY: Result = {};
export const SUCCESS: Result = { ok: true };

/** Standard input, which `read` uses up. */
export interface Input {
  stream: Stream;
}

/** The text that node offsets point into. */
export interface Source {
  readonly text: string;
  /** As the route shows it. */
  readonly file?: string;
  /** Offsets point into some other text than the agent's own command. */
  readonly derived?: boolean;
  lineStarts?: number[];
}

type Arm = () => Promise<Result>;

/** Several arms that each print something leave the text open. */
function eitherOutput(outputs: readonly Stream[]): Stream {
  const said = outputs.filter(({ text }) => text !== "");
  return said.every(({ text }) => text === said[0]?.text) ? (said[0] ?? EMPTY) : derive(`${UNKNOWN}\n`, said);
}

/** One bash process, as far as analysis follows it. */
export class Shell {
  /** Runs statements. Handed in, since expansions and builtins lead back to the interpreter. */
  readonly execute: (statements: readonly Statement[], shell: Shell) => Promise<Result>;
  readonly name: string;
  readonly functions = new Map<string, { readonly node: FunctionNode; readonly source: Source }>();
  readonly exported = new Set<string>();
  /** Those of `set -o` and `shopt` that are on. */
  options: ReadonlySet<string> = new Set();
  /** The functions that are running, each with the values that its local variables hide. */
  readonly calls: { readonly name: string; readonly hidden: Map<string, readonly Value[]> }[] = [];
  traps: Stream[] = [];
  step: Step;
  source: Source;
  scope = new Scope();
  input: Input;
  /** Collects what is printed; undefined while it goes straight to the agent. */
  output: Stream[] | undefined;
  /** Counts `shift` and `read`, which are what lets a `while` loop be followed to its end. */
  progress = 0;
  /** Set once any variable has had several candidates. */
  hasForked = false;

  constructor(step: Step, name: string, source: Source, execute: Shell["execute"]) {
    this.execute = execute;
    this.name = name;
    this.step = step;
    this.source = source;
    this.input = { stream: step.stdin };
    this.output = step.captured ? [] : undefined;
    this.set(FOLDER, [{ text: step.cwd }, { text: step.cwd }]);
    this.set("IFS", [{ text: " \t\n" }]);
  }

  #inherited = (name: string): readonly Value[] => {
    const text = /^\w+$/.test(name) ? this.step.variable(name) : undefined;
    if (text !== undefined) return [[{ text }]];
    // Set on macOS and as a rule empty on Linux, so both are judged.
    return name === "TMPDIR" ? [[{ text: "/tmp" }], []] : [[]];
  };

  candidates(name: string): readonly Value[] {
    return this.scope.candidates(name) ?? this.#inherited(name);
  }

  get(name: string): Value {
    const candidates = this.candidates(name);
    return candidates.length === 1 && candidates[0] ? candidates[0] : blur(candidates);
  }

  set(name: string, value: Value): void {
    this.scope.set(name, [value]);
  }

  setCandidates(name: string, candidates: readonly Value[]): void {
    this.scope.set(name, candidates);
    this.hasForked ||= candidates.length > 1;
  }

  setOption(name: string, on: boolean): void {
    this.options = new Set([...this.options, name].filter((option) => on || option !== name));
  }

  get cwd(): string {
    return this.get(FOLDER).at(-1)?.text ?? UNKNOWN;
  }

  /** The step of a program that this shell starts now. */
  start(changes: StepChanges = {}, assigned?: ReadonlyMap<string, string>): Step {
    const { scope, step, exported } = this;
    const env = (name: string): string | undefined => {
      if (assigned?.has(name)) return assigned.get(name);
      const inherited = step.variable(name);
      const own = inherited !== undefined || exported.has(name) ? scope.candidates(name) : undefined;
      if (!own) return inherited;
      return own.length > 1 ? UNKNOWN : own[0]?.[0]?.text;
    };
    return step.with({ cwd: this.cwd, stdin: this.input.stream, captured: this.output !== undefined, env, ...changes });
  }

  write(stream: Stream, step: Step = this.step): void {
    if (this.output) this.output.push(stream);
    else step.print(stream);
  }

  /** Runs `body` with some fields replaced, and puts them back. */
  async using<T>(
    fields: Partial<Pick<Shell, "step" | "source" | "scope" | "input" | "output" | "options" | "traps">>,
    body: () => Promise<T>,
  ): Promise<T> {
    const { step, source, scope, input, output, options, traps } = this;
    // Field by field, since this runs several times for each command.
    this.step = fields.step ?? step;
    this.source = fields.source ?? source;
    this.scope = fields.scope ?? scope;
    this.input = fields.input ?? input;
    this.output = "output" in fields ? fields.output : output;
    this.traps = fields.traps ?? traps;
    const result = await body();
    this.step = step;
    this.source = source;
    this.scope = scope;
    this.input = input;
    this.output = output;
    this.traps = traps;
    if (fields.options) this.options = options;
    return result;
  }

  async capture(body: Arm): Promise<{ result: Result; output: Stream }> {
    const output: Stream[] = [];
    const result = await this.using({ output }, body);
    return { result, output: concat(output) };
  }

  /** Follows each arm from the present state, as one of them will run, and keeps what any may leave behind. */
  async either(arms: readonly Arm[]): Promise<Result> {
    const ends: { scope: Scope; result: Result; output: Stream }[] = [];
    for (const arm of arms) {
      const scope = new Scope(this.scope);
      const output = this.output && [];
      const result = await this.step.maybe(() => this.using({ scope, output }, arm));
      ends.push({ scope, result, output: concat(output ?? []) });
    }
    this.output?.push(eitherOutput(ends.map(({ output }) => output)));
    const staying = ends.filter(({ result }) => result.jump !== "exit");
    if (staying.length === 0) return { jump: "exit" };
    const going = staying.filter(({ result }) => result.jump === undefined);
    this.scope.join(
      staying.map(({ scope }) => scope),
      this.#inherited,
    );
    this.hasForked = true;
    const results = (going.length > 0 ? going : staying).map(({ result }) => result);
    const agreed = <Key extends "ok" | "jump">(key: Key): Result[Key] =>
      staying.every(({ result }) => result[key] === results[0]?.[key]) ? results[0]?.[key] : undefined;
    const folders = results.flatMap((result) => result.folderIfFailed ?? []);
    return { ok: agreed("ok"), jump: agreed("jump"), folderIfFailed: folders.length > 0 ? folders : undefined };
  }

  /** Takes one line of input for `read`. `ok` is false at the end, and open where the input is not known. */
  readLine(delimiter: string): { line: Stream; ok: boolean | undefined } {
    const { stream } = this.input;
    const end = stream.text.indexOf(delimiter);
    const text = end < 0 ? stream.text : stream.text.slice(0, end);
    const rest = end < 0 ? "" : stream.text.slice(end + 1);
    const line = { ...stream, text };
    if (!isKnown(text) && rest === "") {
      this.input.stream = { ...stream, ...OPAQUE };
      return { line, ok: undefined };
    }
    this.input.stream = { ...stream, text: rest };
    this.progress++;
    return { line, ok: stream.text !== "" };
  }
}
