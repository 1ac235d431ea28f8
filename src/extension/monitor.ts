import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { describeHomeFault, readHealth } from "../guard/health.ts";
import { readMode } from "../guard/mode.ts";
import { watchRequests } from "../guard/queue.ts";
import type { ReviewRequest } from "../guard/request.ts";
import { concerns, viewOf } from "../guard/view.ts";
import { announceWindow } from "../guard/windows.ts";
import { readAccess } from "../manifest/access.ts";
import { watchLog } from "../store/audit/read.ts";
import type { Caller } from "../store/caller.ts";
import { inBackground, openFolders, setFlag } from "./context.ts";
import type { State } from "./status.ts";

/** Mode and health are a few `stat` calls. */
const POLL_MS = 2000;
/** Hosts' own files are read this much more rarely, and whenever the window gets the focus. */
const HOOK_POLL_MS = 30_000;

/** The window's picture of Belay's home folder. While it runs, hooks know that a person can be asked here. */
export class Monitor implements vscode.Disposable {
  state: State = { requests: [], mode: {}, lastCalls: {}, warnings: [] };
  readonly #changed = new vscode.EventEmitter<State>();
  readonly #requests = new vscode.EventEmitter<readonly ReviewRequest[]>();
  readonly #logged = new vscode.EventEmitter<void>();
  readonly onChange = this.#changed.event;
  readonly onRequests = this.#requests.event;
  /** Also fires when the window's folders change, and with them what the log holds for it. */
  readonly onLog = this.#logged.event;
  readonly #caller: Caller;
  readonly #log: vscode.LogOutputChannel;
  readonly #borrowed = new Set<string>();
  #running: vscode.Disposable | undefined;
  #watching: (() => void)[] = [];
  #fault: string | undefined;

  constructor(caller: Caller, log: vscode.LogOutputChannel) {
    this.#caller = caller;
    this.#log = log;
  }

  start(): void {
    const timers = [setInterval(() => this.#poll(), POLL_MS), setInterval(() => this.readHooks(), HOOK_POLL_MS)];
    this.#running = vscode.Disposable.from(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#watch()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.#watch()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.readHooks()),
      { dispose: () => timers.forEach(clearInterval) },
    );
    this.#poll();
  }

  /** Takes the requests of one more folder, as if the window had it open. */
  borrow(folder: string): Disposable {
    this.#borrowed.add(folder);
    this.#watch();
    return {
      [Symbol.dispose]: () => {
        this.#borrowed.delete(folder);
        this.#watch();
      },
    };
  }

  /** A window without a folder lists every request, but no agent waits for it. */
  answersFor(request: ReviewRequest): boolean {
    return concerns(viewOf(this.#caller, this.#folders()), request);
  }

  setFlagged(flagged: number): void {
    this.#update({ flagged });
  }

  readHooks(): void {
    inBackground(
      this.#log,
      import("../setup/index.ts").then(({ readHookStates }) => {
        const hooks = readHookStates(this.#caller).filter(({ detected, state }) => detected || state !== "absent");
        setFlag(
          "setUp",
          hooks.some(({ state }) => state === "installed"),
        );
        this.#update({ hooks });
      }),
    );
  }

  dispose(): void {
    for (const stop of this.#watching) stop();
    vscode.Disposable.from(this.#changed, this.#requests, this.#logged).dispose();
    this.#running?.dispose();
  }

  #folders(): string[] {
    return [...openFolders(), ...this.#borrowed];
  }

  /** The new announcement comes before the old one goes, so that no hook finds the window closed in between. */
  #watch(): void {
    const earlier = this.#watching;
    const folders = this.#folders();
    const listed = openFolders().length > 0 ? folders : "all";
    this.#watching = [];
    this.#fault = undefined;
    try {
      this.#watching.push(watchRequests(this.#caller, listed, (requests) => this.#receive(requests)));
      this.#watching.push(watchLog(this.#caller, () => this.#logChanged()));
      this.#watching.push(announceWindow(this.#caller, folders, !vscode.workspace.isTrusted));
    } catch (error) {
      this.#fault = describeHomeFault(this.#caller, error);
    }
    for (const stop of earlier) stop();
    this.#logged.fire();
  }

  #receive(requests: readonly ReviewRequest[]): void {
    this.#requests.fire(requests);
    this.state = { ...this.state, requests };
    this.#changed.fire(this.state);
  }

  #logChanged(): void {
    this.#logged.fire();
    this.#poll();
  }

  #poll(): void {
    if (this.#fault || this.#watching.length === 0) this.#watch();
    if (this.#fault) return this.#update({ warnings: [this.#fault] });
    const { lastCalls, warnings } = readHealth(this.#caller);
    this.#update({
      mode: readMode(this.#caller),
      access: readAccess(this.#caller),
      lastCalls,
      warnings: warnings.map(({ message }) => message),
    });
  }

  #update(part: Partial<State>): void {
    const next = { ...this.state, ...part };
    if (isDeepStrictEqual(next, this.state)) return;
    this.state = next;
    this.#changed.fire(next);
  }
}
