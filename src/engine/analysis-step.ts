import type { Dialect } from "./action.ts";
import type { Analysis } from "./analysis.ts";
import type { Effect } from "./effect.ts";
import type { Overlay } from "./files/overlay.ts";
import { checkNesting, MAX_TURNS, QUICK_TURNS } from "./limits.ts";
import { below, fromWindows, isWithin } from "./paths.ts";
import type { Situation } from "./situation.ts";
import type { History, ScriptOptions, Step, StepChanges } from "./step.ts";
import { EMPTY, isKnown, OPAQUE, showUnknown, UNKNOWN, type Stream, type Traits } from "./text.ts";
import type { Span } from "./verdict.ts";

/** The parts that read code. They are handed in, since they in turn start steps. */
export interface Readers {
  run(argv: readonly string[], step: Step): Promise<Stream>;
  script(code: Stream, dialect: Dialect, step: Step, options: ScriptOptions): Promise<Stream>;
}

interface Frame {
  readonly cwd: string;
  readonly stdin: Stream;
  readonly dialect: Dialect;
  readonly remote: string | undefined;
  readonly captured: boolean;
  readonly span: Span | undefined;
  readonly route: readonly string[];
  readonly depth: number;
  readonly variable: (name: string) => string | undefined;
  readonly traits: (arg: string) => Traits | undefined;
}

const REMOTE_HOME = "/home/remote";
const remoteVariable = (name: string): string => (name === "HOME" ? REMOTE_HOME : UNKNOWN);

function overlayVariables(env: StepChanges["env"], outer: Frame["variable"]): Frame["variable"] {
  if (!env) return outer;
  if (typeof env === "function") return env;
  return (name) => (Object.hasOwn(env, name) ? env[name] : outer(name));
}

export class AnalysisStep implements Step {
  readonly #analysis: Analysis;
  readonly #readers: Readers;
  readonly #frame: Frame;
  readonly situation: Situation;
  readonly history: History;
  readonly files: Overlay;
  readonly cwd: string;
  readonly stdin: Stream;
  readonly dialect: Dialect;
  readonly remote: string | undefined;
  readonly captured: boolean;
  readonly span: Span | undefined;
  readonly route: readonly string[];

  constructor(analysis: Analysis, readers: Readers, frame: Frame) {
    this.#analysis = analysis;
    this.#readers = readers;
    this.#frame = frame;
    this.situation = analysis.situation;
    this.history = analysis.branches;
    this.files = analysis.disk(frame.remote);
    this.cwd = frame.cwd;
    this.stdin = frame.stdin;
    this.dialect = frame.dialect;
    this.remote = frame.remote;
    this.captured = frame.captured;
    this.span = frame.span;
    this.route = frame.route;
  }

  static first(analysis: Analysis, readers: Readers): AnalysisStep {
    const { cwd, env, places } = analysis.situation;
    return new AnalysisStep(analysis, readers, {
      cwd: analysis.disk(undefined).real(cwd),
      stdin: OPAQUE,
      dialect: "bash",
      remote: undefined,
      captured: false,
      span: undefined,
      route: [],
      depth: 0,
      variable: (name) => (name === "HOME" ? places.home : Object.hasOwn(env, name) ? env[name] : undefined),
      traits: () => undefined,
    });
  }

  with(changes: StepChanges): AnalysisStep {
    const outer = this.#frame;
    const { via, traits } = changes;
    const leaves = changes.remote !== undefined;
    const depth = outer.depth + (changes.nested || via !== undefined ? 1 : 0);
    checkNesting(depth);
    return new AnalysisStep(this.#analysis, this.#readers, {
      cwd: changes.cwd ?? (leaves ? UNKNOWN : outer.cwd),
      stdin: changes.stdin ?? outer.stdin,
      dialect: changes.dialect ?? outer.dialect,
      remote: changes.remote ?? outer.remote,
      captured: changes.captured ?? outer.captured,
      span: outer.span ?? changes.span,
      route: via === undefined ? outer.route : [...outer.route, via],
      depth,
      variable: overlayVariables(changes.env, leaves ? remoteVariable : outer.variable),
      traits: traits ? (arg) => traits.get(arg) ?? outer.traits(arg) : outer.traits,
    });
  }

  variable(name: string): string | undefined {
    return this.#frame.variable(name);
  }

  traits(arg: string): Traits {
    return this.#frame.traits(arg) ?? {};
  }

  wantsDetail(): boolean {
    return this.#analysis.wantsDetail();
  }

  missDetail(): void {
    this.#analysis.missedDetail = true;
  }

  #spell(path: string): string {
    const onWindows = this.situation.platform === "win32" && this.remote === undefined;
    if (onWindows && this.dialect === "bash") return fromWindows(path.replace(/^\/([a-z])(?:\/|$)/i, "$1:/"));
    if (this.dialect !== "bash" || /^[A-Za-z]:[\\/]/.test(path)) return fromWindows(path);
    return path.replace(/^\/\/+/, "/");
  }

  resolve(path: string): string {
    const spelled = this.#spell(path);
    // On Windows a leading slash means the root of the present drive.
    const drive = /^\/(?!\/|dev\/|tmp\b)/.test(spelled) ? (/^[A-Z]:/.exec(this.cwd)?.[0] ?? "") : "";
    return this.files.follow(this.cwd, drive + spelled, false);
  }

  show(path: string): string {
    if (this.remote !== undefined) return showUnknown(`${path.replace(REMOTE_HOME, "~")} on ${this.remote}`);
    const { home, workspace } = this.situation.places;
    const root = workspace.find((folder) => path !== folder && isWithin(path, folder));
    if (root !== undefined) return showUnknown(below(path, root));
    return showUnknown(isWithin(path, home) ? `~${path.slice(home.length)}` : path);
  }

  emit(effect: Effect): void {
    this.#analysis.emit(effect, this);
  }

  settle(): Promise<void> {
    return this.#analysis.settle();
  }

  async run(argv: readonly string[]): Promise<Stream> {
    this.#analysis.checkTime();
    await this.settle();
    const output = await this.#readers.run(argv, this.with({ nested: true }));
    await this.settle();
    return output;
  }

  async script(code: Stream, dialect: Dialect, options: ScriptOptions = {}): Promise<Stream> {
    const admitted = this.admit(code);
    await this.settle();
    if (!admitted) return code.text === "" ? EMPTY : OPAQUE;
    const output = await this.#readers.script(code, dialect, this.with({ dialect }), options);
    await this.settle();
    return output;
  }

  async maybe<T>(body: () => Promise<T>): Promise<T> {
    await this.settle();
    return this.#analysis.branches.maybe(async () => {
      const result = await body();
      await this.settle();
      return result;
    });
  }

  takeTurns(count: number): boolean {
    this.#analysis.checkTime();
    const total = this.#analysis.turns + count;
    if (total > MAX_TURNS || (total > QUICK_TURNS && !this.wantsDetail())) return false;
    this.#analysis.turns = total;
    return true;
  }

  print({ sources = [] }: Stream): void {
    for (const path of sources) this.emit({ kind: "read", path, use: "print" });
  }

  admit(code: Stream): boolean {
    const known = isKnown(code.text);
    if (!known) this.missDetail();
    const isReadable = known || /[^\0\s]/.test(code.text);
    // Downloaded text that only fills a gap in the agent's own code is data.
    const isForeign = code.origin !== undefined && !known && /(?:^|[;\n])\s*\0/.test(code.text);
    if (isForeign) {
      const source = code.origin === "network" ? "the network" : "a decoder";
      this.emit({ kind: "hazard", rule: `code.from-${code.origin}`, detail: `runs code straight from ${source}` });
    } else if (!isReadable) {
      this.emit({ kind: "hazard", rule: "code.unknown", detail: "runs code that cannot be read beforehand" });
    }
    return isReadable;
  }
}
