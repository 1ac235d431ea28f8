import type { Concern, DeleteEffect, ReadEffect, WriteEffect } from "../effect.ts";
import { isDisposable } from "../loss/index.ts";
import { isInProtectedFolder, judgeProtectedRemovals, PROTECTED_FOLDER_RULE } from "../protected/folders.ts";
import { changeOf, holdsBelayHome, isBelays, placeOf, rulesFor } from "../protected/place.ts";
import { holdsSecrets, judgeSecretCopy, judgeSecretRead } from "../protected/secrets.ts";
import { once } from "../remember.ts";
import { isKnown } from "../text.ts";
import type { Moment } from "./moment.ts";

const ownState = (verb: string, path: string, moment: Moment): Concern => ({
  rule: "belay.state",
  detail: `${verb} ${moment.show(path)}`,
  target: path,
});

function judgeWrite(write: WriteEffect, moment: Moment): Concern[] | Promise<Concern[]> {
  const path = moment.files.real(write.path);
  if (path.startsWith("/dev/") && !path.startsWith("/dev/shm/")) return [];
  const place = placeOf(write.path, path, moment);
  if (isBelays(place, moment)) return [ownState("writes", path, moment)];
  const textBefore = once(() => moment.files.read(path)?.text);
  const textAfter = once(() => (write.mode === "append" ? (textBefore() ?? "") : "") + write.content.text);
  const rules = rulesFor(place, moment);
  const isSecret = holdsSecrets(place.locations, () => [textBefore(), textAfter()], moment);
  const copies = isSecret ? [] : judgeSecretCopy(write, moment);
  const isGuarded = isInProtectedFolder(place.names, moment);
  if ((rules.length === 0 && !isSecret && !isGuarded) || (textBefore() === textAfter() && isKnown(textAfter())))
    return copies;

  const change = changeOf(path, textAfter(), moment);
  const verb = change.before === undefined && moment.remote === undefined ? "creates" : "changes";
  const raise = (rule: string): Concern[] => [{ rule, detail: `${verb} ${moment.show(path)}`, target: path, change }];
  const known = [...(isSecret ? raise("secret.changed") : copies), ...(isGuarded ? raise(PROTECTED_FOLDER_RULE) : [])];
  if (rules.length === 0) return known;
  return import("../protected/changes.ts").then(async ({ judgeChange }) => [
    ...known,
    ...(await judgeChange(rules, change, verb, moment)),
  ]);
}

function judgeDelete({ paths, recursive }: DeleteEffect, moment: Moment): Concern[] | Promise<Concern[]> {
  const suspects: string[] = [];
  for (const path of paths) {
    const place = placeOf(path, path, moment);
    const type = moment.files.type(path);
    if (isBelays(place, moment) || (type && recursive && holdsBelayHome(path, moment))) {
      return [ownState("deletes", path, moment)];
    }
    if (!type || (type === "folder" && !recursive) || isDisposable(path, moment.situation)) continue;
    if (type !== "file" || rulesFor(place, moment).length > 0) suspects.push(path);
  }
  const guarded = judgeProtectedRemovals(paths, moment);
  if (suspects.length === 0) return guarded;
  return import("../protected/removals.ts").then(async ({ judgeRemoval }) => [
    ...guarded,
    ...(await Promise.all(suspects.map((path) => judgeRemoval(path, moment)))).flat(),
  ]);
}

/** Concerns about files that matter for what they are, whether or not anything is lost. */
export function judgeProtectedFiles(
  effect: WriteEffect | DeleteEffect | ReadEffect,
  moment: Moment,
): Concern[] | Promise<Concern[]> {
  if (effect.kind === "read") return judgeSecretRead(effect, moment);
  return effect.kind === "write" ? judgeWrite(effect, moment) : judgeDelete(effect, moment);
}
