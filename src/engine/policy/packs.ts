import check from "../../../policies/check.json" with { type: "json" };
import code from "../../../policies/code.json" with { type: "json" };
import files from "../../../policies/files.json" with { type: "json" };
import secrets from "../../../policies/secrets.json" with { type: "json" };
import type { Source } from "./catalogue.ts";

/** Every file in `policies/`. Tests check them against `packSchema`, and the build leaves their examples out. */
export const PACKS = [check, code, files, secrets] as readonly Source[];
