import * as vscode from "vscode";
import type { Job } from "../bridge/record.ts";
import { endAway, pause } from "../guard/mode.ts";
import { revokePermission } from "../guard/permissions.ts";
import { errorMessage } from "../store/errors.ts";
import { tell, type Context } from "./context.ts";
import { mcpCommands } from "./mcp/index.ts";
import type { MemorySubject } from "./memory/rows.ts";
import { askToPause, goAway } from "./modes.ts";
import { pluginCommands } from "./plugins/index.ts";
import type { Scanning } from "./scan/index.ts";
import type { TrustSubject } from "./scan/trust-view.ts";
import type { ActivityRow, ActivityView } from "./views/activity.ts";
import type { ActivityEvent } from "./views/events.ts";
import { explain } from "./views/explain.ts";
import { pickFilter } from "./views/filter.ts";
import type { Row } from "./views/tree.ts";

const hooks = () => import("./hooks.ts");
const memory = () => import("./memory/actions.ts");
const rules = () => import("./memory/rules.ts");
const loop = () => import("./loop/commands.ts");
const afterEdit = () => import("./loop/after-edit.ts");
const jobOutcome = () => import("./jobs/outcome.ts");
const jobCreation = () => import("./jobs/create.ts");
const pickers = () => import("./pick-snapshot.ts");
const policy = () => import("./policy.ts");
const restore = () => import("./restore.ts");

/** The editor passes no row when the view was redrawn under the click. */
const onRow =
  <Subject>(run: (subject: Subject) => unknown) =>
  (row?: Row<Subject>): unknown =>
    row?.subject ? run(row.subject) : tell("Information", "The list changed just as you clicked. Try again.");

function commandTable(
  context: Context,
  activity: ActivityView,
  scanning: () => Promise<Scanning>,
): Record<string, (argument: never) => unknown> {
  const { caller, panel } = context;
  const onFile = (decision: Parameters<Scanning["decide"]>[0]) =>
    onRow(async (subject: TrustSubject) => (await scanning()).decide(decision, subject));
  return {
    ...mcpCommands(context),
    ...pluginCommands(context),
    setUpHooks: async () => (await hooks()).setUpHooks(context),
    removeHooks: async () => (await hooks()).removeHooks(context),
    doctor: async () => (await import("./doctor.ts")).runDoctor(context),
    demo: async () => (await import("./demo.ts")).runDemo(context),
    checkCommand: async () => (await import("./check-command.ts")).askForCommand(context),
    openPolicy: async () => (await policy()).openPolicy(context),
    approvePolicy: async () => (await policy()).approvePolicy(context),
    managePeers: async () => (await import("./peers/manage.ts")).managePeers(context),
    testProposal: async () => (await import("./evolve/proposal.ts")).testProposal(context),
    reviewPending: (id?: string) => panel.open(id),
    pause: () => askToPause(context),
    resume: () => pause(caller, 0),
    startAway: () => goAway(context),
    endAway: () => endAway(caller),
    revokePermission: onRow((id: string) => revokePermission(caller, id)),

    scan: async () => (await scanning()).scan(),
    previewFolder: async () => (await scanning()).preview(),
    showFlagged: () =>
      vscode.commands.executeCommand(vscode.workspace.isTrusted ? "belay.trust.focus" : "belay.previewFolder"),
    pickFlagged: async () => (await scanning()).pickFile(),
    reviewFile: onFile("reviewFile"),
    approveFile: onFile("approveFile"),
    revertFile: onFile("revertFile"),
    quarantineFile: onFile("quarantineFile"),
    restoreFile: onFile("restoreFile"),
    untrackFile: onFile("untrackFile"),
    withdrawApproval: onFile("withdrawApproval"),

    reviewMemory: async (id?: unknown) => (await import("./memory/review.ts")).reviewMemory(context, id),
    addMemory: async () => (await memory()).addMemory(context),
    recallMemory: async () => (await memory()).recallMemory(context),
    showDigest: async () => (await memory()).showDigest(context),
    setMemoryMode: async () => (await memory()).pickMemoryMode(context),
    confirmMemory: onRow(async (record: MemorySubject) => (await memory()).keepUp("confirm", record)),
    archiveMemory: onRow(async (record: MemorySubject) => (await memory()).keepUp("archive", record)),
    promoteMemory: onRow(async (record: MemorySubject) => (await memory()).keepUp("promote", record)),
    writeHandoff: async () => (await memory()).writeHandoff(context),
    showHandoff: async (root?: unknown) => (await memory()).showHandoff(context, root),
    syncRules: async () => (await rules()).syncRules(context),
    restoreRules: async () => (await rules()).restoreRules(context),
    startLoop: async () => (await loop()).askToStart(context),
    stopLoop: async () => (await loop()).stop(context),
    showLoop: async (folder?: string) => (await loop()).show(context, folder),
    turnOnAfterEdit: async () => (await afterEdit()).askToTurnOn(context),
    turnOffAfterEdit: async () => (await afterEdit()).turnOffEverywhere(context),
    setAccess: async () => (await import("./jobs/access.ts")).chooseAccess(context),
    newJob: async () => (await jobCreation()).newJob(context),
    startJob: onRow(async (job: Job) => (await jobCreation()).confirmStart(context, job)),
    showJobLog: onRow(async (job: Job) => (await import("./jobs/log.ts")).showLog(context, job)),
    showJobResult: onRow(async (job: Job) => (await jobOutcome()).showResult(context, job)),
    reviewJob: onRow(async (job: Job) => (await jobOutcome()).reviewJob(context, job)),
    cancelJob: onRow(async (job: Job) => (await jobOutcome()).cancel(context, job)),
    cleanUpJob: onRow(async (job: Job) => (await jobOutcome()).cleanUp(context, job)),

    filterActivity: async () => activity.setFilter(await pickFilter()),
    clearFilter: () => activity.setFilter(undefined),
    showOlder: () => activity.showOlder(),
    explain: onRow((event: ActivityEvent) => explain(context, event)),
    showDiff: onRow(async (event: ActivityEvent) =>
      event.snapshot ? (await restore()).previewSnapshot(context, event.snapshot) : explain(context, event),
    ),
    undo: onRow(async ({ snapshot }: ActivityEvent) => snapshot && (await restore()).undoNow(context, snapshot)),
    restore: async () => (await pickers()).pickSnapshot(context),
    undoConversation: async (row?: ActivityRow) =>
      row?.subject?.conversation
        ? (await restore()).previewConversation(context, row.subject.conversation)
        : (await pickers()).pickConversation(context),
  };
}

export function registerCommands(
  context: Context,
  activity: ActivityView,
  scanning: () => Promise<Scanning>,
): vscode.Disposable {
  const registrations = Object.entries(commandTable(context, activity, scanning)).map(([name, run]) =>
    vscode.commands.registerCommand(`belay.${name}`, async (argument: never) => {
      try {
        await run(argument);
      } catch (error) {
        // The editor's own report of a failed command would let a file name in the message become a link.
        context.log.error(`${name}: ${errorMessage(error)}`);
        tell("Error", errorMessage(error));
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}
