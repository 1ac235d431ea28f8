import { describeJob, hasPatchToReview, listJobs, type Job } from "../../bridge/index.ts";
import type { Folders } from "../../guard/view.ts";
import type { Caller } from "../../store/caller.ts";
import { Row } from "../views/tree.ts";
import { clip, when } from "../wording.ts";

const ICONS = {
  prepared: "circle-large-outline",
  running: "loading~spin",
  done: "pass",
  failed: "error",
  cancelled: "circle-slash",
};

function iconOf(job: Job): string {
  if (job.status !== "done") return ICONS[job.status];
  if (job.problem || job.oraclePassed === false) return "warning";
  return hasPatchToReview(job) ? "git-pull-request" : ICONS.done;
}

function jobRow(job: Job): Row<Job> {
  const { id, status, task, agent, mode, requestedBy, problem } = job;
  const hasPatch = hasPatchToReview(job);
  const opens =
    { prepared: "startJob", running: "showJobLog" }[status as string] ?? (hasPatch ? "reviewJob" : "showJobResult");
  return new Row({
    id,
    label: clip(task, 24),
    description: `${describeJob(job)} · ${agent}`,
    tooltip: [
      task,
      `${id}: ${agent}, ${mode}, ${when(job.createdAt)}`,
      requestedBy && `Asked by ${requestedBy}`,
      problem,
    ]
      .filter(Boolean)
      .join("\n"),
    icon: iconOf(job),
    offers: [status === "prepared" || status === "running" ? status : "ended", hasPatch && "patch"],
    command: [`belay.${opens}`, { subject: job }],
    subject: job,
  });
}

export const jobRows = (caller: Caller, folders: Folders): Row<Job>[] => listJobs(caller, folders).map(jobRow);
