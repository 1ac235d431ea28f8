import { below, fromNative, isWithin } from "../engine/paths.ts";
import { HOST_NAMES, isHostId } from "../hosts/protocol.ts";
import { userHome, type Caller } from "../store/caller.ts";

export { counted } from "../engine/loss/describe.ts";

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const oneLine = (text: string): string => text.replace(/\r?\n/g, " ↵ ");

export const agentName = (id: string | undefined): string => (id && isHostId(id) ? HOST_NAMES[id] : (id ?? "You"));

/** The time of day, with the date when that is not today. */
export function when(time: number | string): string {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

/** With `~` for the home folder. */
export function homePath(caller: Caller, path: string): string {
  const [home, whole] = [fromNative(userHome(caller), caller.platform), fromNative(path, caller.platform)];
  if (!isWithin(whole, home)) return path;
  return whole === home ? "~" : `~/${below(whole, home)}`;
}
