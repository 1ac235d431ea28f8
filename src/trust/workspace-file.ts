import type { Caller } from "../store/caller.ts";
import { liesIn } from "../store/real-path.ts";
import { standingOf, type Standing, type Subject } from "./trust.ts";

/** For a file that speaks for a folder. A link would otherwise borrow the approval of another repository's file. */
export const standingIn = (caller: Caller, folder: string, subject: Subject): Standing | "elsewhere" =>
  liesIn(folder, subject.path) ? standingOf(caller, subject) : "elsewhere";
