export { cancelJob, cleanUpJob, hasPatchToReview, prepareJob, readJobResult, startJob, waitForJob } from "./control.ts";
export { readJobLog } from "./log.ts";
export { isWriteMode, JOB_MODES, type JobMode } from "./modes.ts";
export { listJobs, readJob, type Job } from "./record.ts";
