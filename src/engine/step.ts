import type { Dialect } from "./action.ts";
import type { Effect } from "./effect.ts";
import type { Entry, EntryType } from "./facts.ts";
import type { Situation } from "./situation.ts";
import type { Stream, Traits } from "./text.ts";
import type { Span } from "./verdict.ts";

/** The disk as the earlier steps of this action leave it. On a remote machine it holds only what they made. */
export interface FileView {
  /** Without following a last link. */
  type(path: string): EntryType | undefined;
  list(folder: string): readonly Entry[];
  /** The text, with the file among its `sources`; UNKNOWN when it is binary or too large. Undefined for no file. */
  read(path: string): Stream | undefined;
  /** The path with every link followed. */
  real(path: string): string;
  /** Paths that match an absolute shell pattern. `*` passes over a leading dot unless `dot` is set. */
  glob(pattern: string, options?: { readonly dot?: boolean; readonly ignoreCase?: boolean }): string[];
  /** Paths on the real disk that earlier steps may have written, moved or removed. */
  touched(): ReadonlySet<string>;
}

/** Something that an earlier step did and a later one depends on, such as taking a stash. */
export interface Note {
  readonly topic: string;
}

export interface History {
  add(note: Note): void;
  /** Notes on a topic, oldest first. `sure` is false when this step can be reached without that one succeeding. */
  recall(topic: string): readonly { readonly note: Note; readonly sure: boolean }[];
}

export interface StepChanges {
  /** Absolute. */
  readonly cwd?: string;
  readonly stdin?: Stream;
  /** Added to the environment. A function replaces it. */
  readonly env?: Readonly<Record<string, string>> | ((name: string) => string | undefined);
  /** Counts as a level of nesting. */
  readonly nested?: boolean;
  /** Added to the route that findings show: "npm run tidy". It counts as a level of nesting. */
  readonly via?: string;
  /** Names the machine or container on which it runs, where local facts do not apply. */
  readonly remote?: string;
  /** Where arguments came from, by their text. */
  readonly traits?: ReadonlyMap<string, Traits>;
  readonly dialect?: Dialect;
  readonly captured?: boolean;
  /** The part of the agent's command that findings mark. Only the outermost shell's counts. */
  readonly span?: Span;
}

export interface ScriptOptions {
  readonly args?: readonly string[];
  /** The script's file, for `$0` and for the route: "scripts/wipe.sh:3". */
  readonly file?: string;
}

/** One program about to run, as its model sees the world. Nothing here runs or changes anything. */
export interface Step {
  readonly situation: Situation;
  /** May hold UNKNOWN. */
  readonly cwd: string;
  readonly stdin: Stream;
  /** The shell that started it, which decides how paths are spelled. */
  readonly dialect: Dialect;
  readonly remote: string | undefined;
  /** Its output goes to a pipe, a variable or a file, not straight to the agent. */
  readonly captured: boolean;
  readonly files: FileView;
  readonly history: History;
  /** An environment variable. Undefined when it is not set as far as Belay can see; it may be in the agent's shell. */
  variable(name: string): string | undefined;
  traits(arg: string): Traits;
  /**
   * Ask before costly work on output, such as a walk or a git query. False at first: give UNKNOWN instead. If a risky
   * effect then meets unknown text, the action is analysed once more, and this is true.
   */
  wantsDetail(): boolean;
  /** Says that unknown text has reached something risky, so that `wantsDetail` gets its second turn. */
  missDetail(): void;
  /** Absolute, with the links on the way followed; the last one only before a trailing slash. No tilde or wildcard. */
  resolve(path: string): string;
  /** The path as a person would write it here: "src/index.ts", "~/Documents". */
  show(path: string): string;
  /** Effects are judged in order, and reach `files` by the time that the next program starts or `settle` returns. */
  emit(effect: Effect): void;
  settle(): Promise<void>;
  with(changes: StepChanges): Step;
  /** Analyses a program with its arguments and gives what it prints. */
  run(argv: readonly string[]): Promise<Stream>;
  /** Analyses shell text in a new shell and gives what it prints. */
  script(code: Stream, dialect: Dialect, options?: ScriptOptions): Promise<Stream>;
  /** Runs `body` as something that may or may not happen, so that later steps do not rely on it. */
  maybe<T>(body: () => Promise<T>): Promise<T>;
  /** Whether a loop may be followed for this many turns. If not, go round once with UNKNOWN. */
  takeTurns(count: number): boolean;
  /** Marks text as reaching the agent, which matters when it holds a secret. */
  print(output: Stream): void;
  /**
   * Call before analysing code in any language: it raises the concern for code from the network or a decoder, or
   * code that cannot be read. False means that there is nothing to analyse.
   */
  admit(code: Stream): boolean;
}

/** Models one program: emits its effects and gives what it prints. Nothing given means unknown output. */
export type Program = (args: readonly string[], step: Step, name: string) => Stream | void | Promise<Stream | void>;

export type Programs = Readonly<Record<string, Program>>;

/** Analyses source text in one language. */
export type Interpreter = (code: Stream, step: Step, options: ScriptOptions) => Promise<Stream>;
