import type { Concern, DeleteEffect, ReadEffect, WriteEffect } from "../effect.ts";
import { locate } from "../policy/path-pattern.ts";
import type { Moment } from "./moment.ts";

const READS = {
  print: ["secret.printed", "prints"],
  send: ["secret.sent", "sends"],
  stage: ["secret.staged", "stages"],
} as const;

/** Concerns about files that matter for what they are, whether or not anything is lost. */
export async function judgeProtectedFiles(
  effect: WriteEffect | DeleteEffect | ReadEffect,
  moment: Moment,
): Promise<Concern[]> {
  const { policy, places, platform } = moment.situation;
  return (effect.kind === "delete" ? effect.paths : [effect.path]).flatMap((path) => {
    if (effect.kind === "delete" || !policy.isSecret(locate(path, places.home, platform))) return [];
    if (effect.kind === "read" && !moment.files.type(path)) return [];
    const [rule, verb] = effect.kind === "read" ? READS[effect.use] : ["secret.changed", "writes"];
    return { rule, detail: `${verb} ${moment.show(path)}`, target: path };
  });
}
