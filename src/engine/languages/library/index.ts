import type { Natives } from "../model/language.ts";
import { OPEN_FILES } from "./files.ts";
import { LISTS } from "./lists.ts";
import { OPERATORS } from "./operators.ts";
import { STRINGS } from "./strings.ts";

/** What all the languages have. Each adds its own library. */
export const COMMON: Natives = { ...OPERATORS, ...STRINGS, ...LISTS, ...OPEN_FILES };
