export { applyInstall, applyUninstall, nameHosts, refreshOwner, releaseOwner } from "./apply.ts";
export type { Owner } from "./bundles.ts";
export { detectHosts } from "./detect.ts";
export { type HostReport, runDoctor } from "./doctor.ts";
export { planInstall, planUninstall, type SetupPlan } from "./plan.ts";
export { stageCall } from "./stage.ts";
export { type HookState, readHookStates } from "./state.ts";
export { findObstacles } from "./obstacles.ts";
