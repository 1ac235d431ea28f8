import { Branches } from "./branches.ts";
import type { Concern, Effect } from "./effect.ts";
import { applyEffect } from "./files/apply.ts";
import { Overlay } from "./files/overlay.ts";
import { Findings, type Origin } from "./findings.ts";
import { judgeEffect } from "./judge/index.ts";
import type { Situation } from "./situation.ts";
import type { Step } from "./step.ts";
import { isKnown } from "./text.ts";

export type Site = Step & Origin & { readonly files: Overlay };

const ORDINARY_NAME = /\.(?:[cm]?[jt]sx?|go|py|rs|rb|java|md|css|html|log|jsonl)$/;

function meetsUnknown(effect: Effect): boolean {
  if ("paths" in effect) return !effect.paths.every(isKnown);
  if (effect.kind === "move" || effect.kind === "copy") return !isKnown(effect.to);
  // A search for `*.ts` leads to no secret; one for `.env*` may.
  if (effect.kind === "read") return !isKnown(effect.path) && !ORDINARY_NAME.test(effect.path);
  return "path" in effect && !isKnown(effect.path);
}

/** One pass over an action: judges its effects in order, each against the disk as the earlier ones leave it. */
export class Analysis {
  readonly situation: Situation;
  readonly branches = new Branches();
  readonly findings: Findings;
  readonly #detailed: boolean;
  readonly #disks = new Map<string | undefined, Overlay>();
  #pending: { effect: Effect; site: Site }[] = [];
  #skippedDetail = false;
  missedDetail = false;
  /** Set while a manifest is in force. */
  enforce: ((effect: Effect, site: Site) => Concern[]) | undefined;
  /** Turns of all loops so far. */
  turns = 0;

  constructor(situation: Situation, detailed: boolean) {
    this.situation = situation;
    this.findings = new Findings(situation.policy);
    this.#detailed = detailed;
  }

  disk(remote: string | undefined): Overlay {
    const disk = this.#disks.get(remote) ?? new Overlay(remote === undefined ? this.situation.facts : undefined);
    this.#disks.set(remote, disk);
    return disk;
  }

  wantsDetail(): boolean {
    this.#skippedDetail = !this.#detailed;
    return this.#detailed;
  }

  /** Work that was skipped could change the verdict. */
  get needsDetail(): boolean {
    return this.#skippedDetail && (this.missedDetail || !this.findings.isEmpty);
  }

  checkTime(): void {
    if (performance.now() > this.situation.deadline) throw new Error("its time budget was spent");
  }

  emit(effect: Effect, site: Site): void {
    this.#pending.push({ effect, site });
  }

  async settle(): Promise<void> {
    if (this.#pending.length === 0) return;
    const pending = this.#pending;
    this.#pending = [];
    for (const { effect, site } of pending) {
      this.checkTime();
      this.missedDetail ||= meetsUnknown(effect);
      if (this.enforce) for (const concern of this.enforce(effect, site)) this.findings.add(concern, site);
      const judged = judgeEffect(effect, site);
      const { concerns, risks = [] } = judged instanceof Promise ? await judged : judged;
      for (const concern of concerns) this.findings.add(concern, site);
      for (const atRisk of risks) this.findings.risk(atRisk);
      applyEffect(effect, site.files, this.branches.current);
    }
  }
}
