import type { Effect } from "../../effect.ts";
import { LimitError } from "../../limits.ts";
import type { ScriptOptions, Step, StepChanges } from "../../step.ts";
import { concat, EMPTY, isKnown, OPAQUE, type Stream } from "../../text.ts";
import { text, UNSET, type Value } from "./values.ts";

/** Past this many operations a program is followed more coarsely, and past the second not at all. */
const PATIENCE = 50_000;
const MAX_OPERATIONS = 2_000_000;

interface OpenFile {
  readonly step: Step;
  readonly mode: "replace" | "append";
  readonly swept: boolean | undefined;
  readonly parts: Stream[];
}

/** One running interpreter: where it is, what it has printed, and the files that it has open for writing. */
export class Process {
  readonly source: string;
  readonly args: readonly string[];
  /** As it was typed. */
  readonly file: string | undefined;
  /** The step that started it. */
  start: Step;
  cwd: string;
  /** Folders to go back to. */
  readonly folders: string[] = [];
  /** The part of the source that is running. */
  position: { readonly start: number; readonly end?: number } = { start: 0 };
  readonly #environment = new Map<string, string>();
  readonly #open = new Map<string, OpenFile>();
  readonly #output: Stream[] = [];
  #line = { offset: 0, number: 1 };
  #operations = 0;
  #guesses = 0;
  #temporaries = 0;

  constructor(source: string, step: Step, { args = [], file }: ScriptOptions) {
    this.source = source;
    this.start = step;
    this.cwd = step.cwd;
    this.args = args;
    this.file = file;
  }

  /** Counts from the line that was last asked for, which is nearly always close. */
  #lineAt(offset: number): number {
    const last = this.#line;
    const between = this.source.slice(Math.min(offset, last.offset), Math.max(offset, last.offset));
    this.#line = { offset, number: last.number + Math.sign(offset - last.offset) * (between.split("\n").length - 1) };
    return this.#line.number;
  }

  #place(): StepChanges {
    const { start, end } = this.position;
    if (this.file !== undefined) return { via: `${this.file}:${this.#lineAt(start)}` };
    return end === undefined ? {} : { span: { start, end } };
  }

  get step(): Step {
    return this.start.with({ cwd: this.cwd, env: (name) => this.environment(name), ...this.#place() });
  }

  environment(name: string): string | undefined {
    return this.#environment.get(name) ?? this.start.variable(name);
  }

  variable(name: string): Value {
    const value = this.environment(name);
    return value === undefined ? UNSET : text(value);
  }

  setVariable(name: string, value: string): void {
    this.#environment.set(name, value);
  }

  spend(): void {
    if (++this.#operations > MAX_OPERATIONS) throw new LimitError("runs more code than can be followed");
  }

  get isWeary(): boolean {
    return this.#operations > PATIENCE;
  }

  /** Follows a callback with made-up arguments. What it does to unknown files is then our ignorance, not its aim. */
  async guess<T>(body: () => Promise<T>): Promise<T> {
    this.#guesses++;
    const result = await body();
    this.#guesses--;
    return result;
  }

  get isGuessing(): boolean {
    return this.#guesses > 0;
  }

  /** Follows code that is sent to another machine. */
  async elsewhere<T>(machine: string, body: () => Promise<T>): Promise<T> {
    const { start, cwd } = this;
    this.start = start.with({ remote: machine });
    this.cwd = this.start.cwd;
    const result = await body();
    [this.start, this.cwd] = [start, cwd];
    return result;
  }

  /** A name in the temp folder that nothing else has. */
  temporaryName(): string {
    return `belay-tmp-${this.position.start}-${++this.#temporaries}`;
  }

  emit(effect: Effect): void {
    this.close();
    this.step.emit(effect);
  }

  /** What is written is gathered until the file is closed, so that it is judged with its whole new text. */
  open(path: string, mode: OpenFile["mode"], swept?: boolean): Stream[] {
    const open = this.#open.get(path);
    if (open && mode === "append") return open.parts;
    const parts: Stream[] = [];
    this.#open.set(path, { step: this.step, mode, swept, parts });
    return parts;
  }

  read(path: string): Stream | undefined {
    const open = this.#open.get(path);
    const saved = open?.mode === "replace" ? EMPTY : this.start.files.read(path);
    return open ? concat([saved ?? EMPTY, ...open.parts]) : saved;
  }

  close(): void {
    for (const [path, { step, mode, swept, parts }] of this.#open) {
      const content = concat(parts);
      const isEdit = mode === "replace" && content.sources?.includes(step.files.real(path));
      if (isKnown(path) || !this.isGuessing) {
        step.emit({ kind: "write", path, mode: isEdit ? "edit" : mode, content, swept });
      }
    }
    this.#open.clear();
  }

  print(output: Stream): void {
    if (this.start.captured) this.#output.push(output);
    else if (output.sources) this.step.print(output);
  }

  /** Ends the process and gives what it printed into a pipe. */
  async finish(): Promise<Stream> {
    this.close();
    await this.start.settle();
    return this.#output.length > 0 ? concat(this.#output) : OPAQUE;
  }
}
