import type { Options } from "../programs/options.ts";
import type { Note, Step } from "../step.ts";
import type { Stream } from "../text.ts";
import { type GitEvent, noteEvent } from "./notes.ts";
import type { GitConfig, Repository } from "./repository.ts";

/** One git command, after the options that stand before it. */
export interface GitCall {
  /** Its folder is the one that `-C` leads to. */
  readonly step: Step;
  /** Git runs on another machine, or in a repository that cannot be worked out. */
  readonly isBlind: boolean;
  /** Undefined also for a repository that an earlier step makes. */
  readonly repository: () => Repository | undefined;
  /** What `-c` and the environment set, by lower-case key. */
  readonly overrides: ReadonlyMap<string, string>;
  readonly literalPaths: boolean;
}

export type GitCommand = (args: readonly string[], call: GitCall) => Stream | void | Promise<Stream | void>;

export type GitCommands = Readonly<Record<string, GitCommand>>;

/** Tells later steps what this one does. */
export function note(call: GitCall, event: GitEvent): void {
  const repository = call.repository();
  if (repository) noteEvent(repository, call.step, event);
}

/** Whether a switch is on. The last of `--name` and `--no-name` counts. */
export function isOn({ given }: Options, long: string, ...others: string[]): boolean {
  const last = given.findLast(({ name }) => name === long || name === `no-${long}` || others.includes(name));
  return last !== undefined && last.name !== `no-${long}`;
}

interface SettingNote extends Note {
  readonly value: string;
}

export function noteSetting({ step }: GitCall, key: string, value: string): void {
  const made: SettingNote = { topic: `git config ${key}`, value };
  step.history.add(made);
}

async function storedConfig({ step, repository }: GitCall): Promise<GitConfig | undefined> {
  return step.remote === undefined ? (repository()?.config() ?? step.situation.facts.gitConfig()) : undefined;
}

/** A setting as this command would see it. Looking it up may start git. */
export async function setting(call: GitCall, key: string): Promise<string | undefined> {
  const noted = call.step.history.recall(`git config ${key}`).at(-1)?.note as SettingNote | undefined;
  return call.overrides.get(key) ?? noted?.value ?? (await storedConfig(call))?.get(key)?.at(-1);
}

export const isFalse = (value: string): boolean => /^(?:false|no|off|0|)$/i.test(value);
