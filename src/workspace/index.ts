export { realPath } from "./disk.ts";
export { diskFacts } from "./facts.ts";
export { type Git, openGit } from "./git.ts";
export { findPlaces, findWorkspace } from "./places.ts";
