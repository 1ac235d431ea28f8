export {
  cancelJob,
  cleanUpJob,
  hasPatchToReview,
  prepareJob,
  readJobResult,
  startJob,
  waitForJob,
  type JobRequest,
} from "./control.ts";
export { readJobLog } from "./log.ts";
export { isWriteMode, JOB_MODES, type JobMode } from "./modes.ts";
export { listJobs, readJob, type Job } from "./record.ts";
export { listAgents } from "./adapters.ts";
export { describeJob } from "./describe.ts";
