import { Option, type Command } from "commander";
import type { ReviewDecision, ReviewRequest, Scope } from "../../guard/request.ts";
import type { Folders } from "../../guard/view.ts";
import { thisProcess, type Caller } from "../../store/caller.ts";
import { hasTerminal } from "../confirm.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { printRequest, printRequestLine, requestData } from "../requests.ts";
import { examples, jsonOption } from "../usage.ts";
import { count } from "../wording.ts";

interface ReviewOptions {
  readonly list?: boolean;
  readonly yes?: boolean;
  readonly confirm?: boolean;
  readonly allow?: Scope;
  readonly deny?: boolean;
  readonly note?: string;
  readonly permissions?: boolean;
  readonly revoke?: string;
  readonly workspace?: string;
  readonly json?: boolean;
}

async function managePermissions(caller: Caller, folders: Folders, { revoke, json }: ReviewOptions): Promise<void> {
  const { describePermission, listPermissions, revokePermission } = await import("../../guard/permissions.ts");
  const permissions =
    revoke === undefined ? listPermissions(caller, folders) : [await revokePermission(caller, revoke)];
  if (json) return printJson(permissions);
  if (permissions.length === 0) print("No standing permissions.");
  for (const permission of permissions) {
    const place = styled("dim", `  ${oneLine(permission.roots[0] ?? permission.project)}`);
    print(revoke === undefined ? `${permission.id}  ` : "Revoked ", oneLine(describePermission(permission)), place);
  }
}

function decisionOf({ yes, confirm, allow, deny, note }: ReviewOptions): ReviewDecision | undefined {
  if (deny) return { kind: "deny", note };
  if (!yes) return undefined;
  return allow ? { kind: "allow", scope: allow } : { kind: "approve", confirmed: confirm };
}

async function decideAll(
  caller: Caller,
  requests: readonly ReviewRequest[],
  decision: ReviewDecision,
  json: boolean | undefined,
): Promise<void> {
  const { decide } = await import("../../guard/decide.ts");
  const { applyDecision } = await import("../review-terminal.ts");
  for (const request of requests) {
    if (!json) printRequest(request);
    await (json ? decide(caller, request.id, decision) : applyDecision(caller, request, decision));
  }
  if (json) printJson(requests.map((request) => ({ ...requestData(request), state: "decided", decision })));
}

async function review(id: string | undefined, options: ReviewOptions): Promise<void> {
  const caller = thisProcess();
  const folders = options.workspace === undefined ? "all" : [options.workspace];
  if (options.permissions || options.revoke !== undefined) return managePermissions(caller, folders, options);
  const { listRequests } = await import("../../guard/queue.ts");
  const { requirePending } = await import("../../guard/decide.ts");
  const named = id === undefined ? undefined : requirePending(caller, id);
  const requests = named ? [named] : listRequests(caller, folders);
  const decision = decisionOf(options);
  const { countProposals } = await import("../../memory/proposals.ts");
  const proposals = named || options.json ? 0 : countProposals(caller);
  if (proposals > 0)
    print(`Waiting in "belay memory review", in its workspace: ${count(proposals, "change")} to memory.`);

  if (!decision && !options.list && !options.json && hasTerminal()) {
    const { applyDecision, askAbout, reviewInTerminal } = await import("../review-terminal.ts");
    if (!named) return reviewInTerminal(caller, folders);
    const choice = await askAbout(named);
    return typeof choice === "string" ? undefined : applyDecision(caller, named, choice);
  }
  if (requests.length === 0 && !options.json) return print("Nothing to review.");
  if (decision) return decideAll(caller, requests, decision, options.json);
  if (options.json) return printJson(requests.map(requestData));
  if (options.list) return requests.forEach(printRequestLine);
  requests.forEach(printRequest);
  throw new Error("Nothing was decided: there is no terminal to ask in. Add --yes to approve, or --deny.");
}

export function addReviewCommand(program: Command): void {
  program
    .command("review")
    .description("decide what agents have asked; in a terminal, keep waiting for more")
    .argument("[id]", "only this request")
    .addOption(new Option("--list", "list the requests and decide nothing").conflicts(["yes", "deny"]))
    .option("-y, --yes", "approve once, without being asked")
    .option("--confirm", "with --yes: also give the second confirmation that a protected folder needs")
    .addOption(
      new Option("--allow <scope>", "with --yes: also allow the rule for this target from now on")
        .choices(["conversation", "repository"] satisfies Scope[])
        .conflicts("deny"),
    )
    .addOption(new Option("--deny", "deny, without being asked").conflicts("yes"))
    .addOption(new Option("--note <text>", "deny, and tell the agent this").implies({ deny: true }))
    .option("--permissions", "list the standing permissions")
    .option("--revoke <permission>", "withdraw a standing permission")
    .option("--workspace <folder>", "only this workspace")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("belay review", "belay review 4c20478a3a40 --yes", 'belay review 4c20478a3a40 --deny --note "Keep it"'),
    )
    .action((id: string | undefined, options: ReviewOptions, self: Command) => {
      if (options.allow && !(options.yes && id)) self.error("error: --allow needs a request's id and --yes");
      return review(id, options);
    });
}
