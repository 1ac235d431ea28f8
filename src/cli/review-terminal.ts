// The terminal as a review window: while it runs, hooks hold their calls for it.
import { readAwaySummary } from "../guard/away-summary.ts";
import { decide, scopesOffered } from "../guard/decide.ts";
import { dismissAwaySummary, endAway } from "../guard/mode.ts";
import { watchRequests } from "../guard/queue.ts";
import { needsConfirming, type ReviewDecision, type ReviewRequest } from "../guard/request.ts";
import type { Folders } from "../guard/view.ts";
import { announceWindow } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { prompt } from "./confirm.ts";
import { oneLine, print, printError, styled } from "./output.ts";
import { printAwaySummary, printRequest } from "./requests.ts";

/** An answer that comes sooner after a request appeared by itself was meant for something else. */
const READING_MS = 700;

type Choice = ReviewDecision | "skip" | "quit";

export async function applyDecision(caller: Caller, request: ReviewRequest, decision: ReviewDecision): Promise<void> {
  await decide(caller, request.id, decision);
  if (decision.kind === "deny") return print(`Denied ${request.id}.`);
  print(`Approved ${request.id}.`, request.hold ? "" : " The agent's next identical try goes through, once.");
}

async function confirmAgain(request: ReviewRequest, signal?: AbortSignal): Promise<Choice> {
  printRequest(request);
  const answer = await prompt('This changes a protected folder. Type "confirm" to let it: ', signal);
  return answer?.toLowerCase() === "confirm" ? { kind: "approve", confirmed: true } : "skip";
}

/** Ending the input, or the signal, gives `quit`. */
export async function askAbout(request: ReviewRequest, signal?: AbortSignal, notBefore = 0): Promise<Choice> {
  const scopes = scopesOffered(request);
  const covered = oneLine(request.grants.map(({ rule, label }) => `${rule} on ${label}`).join(" and "));
  printRequest(request);
  print("  a  approve once");
  for (const scope of scopes) print(`  ${scope.charAt(0)}  approve, and allow for this ${scope}: ${covered}`);
  print("  d  deny, with a note for the agent\n  s  skip\n  q  quit");
  for (;;) {
    const answer = (await prompt("Your choice: ", signal))?.toLowerCase() ?? "q";
    const chose = (...words: string[]): boolean => words.some((word) => answer === word || answer === word.charAt(0));
    if (chose("quit")) return "quit";
    if (performance.now() < notBefore) continue;
    if (chose("skip")) return "skip";
    if (chose("approve", "yes"))
      return request.findings.some(needsConfirming) ? confirmAgain(request, signal) : { kind: "approve" };
    const scope = scopes.find((offered) => chose(offered));
    if (scope) return { kind: "allow", scope };
    if (!chose("deny", "no")) continue;
    const note = await prompt("Note for the agent (optional): ", signal);
    return note === undefined ? "quit" : { kind: "deny", note };
  }
}

async function welcomeBack(caller: Caller): Promise<void> {
  await endAway(caller);
  const summary = await readAwaySummary(caller);
  if (summary) printAwaySummary(summary);
  await dismissAwaySummary(caller);
}

/** Goes through the requests, and then waits for more until the person quits. */
export async function reviewInTerminal(caller: Caller, folders: Folders): Promise<void> {
  await welcomeBack(caller);
  const passed = new Set<string>();
  // A skipped request comes back when an agent waits on it anew.
  const keyOf = ({ id, hold }: ReviewRequest): string => `${id} ${hold?.until}`;
  let pending: readonly ReviewRequest[] = [];
  let current: ReviewRequest | undefined;
  let interrupt = new AbortController();
  const next = (): ReviewRequest | undefined => pending.find((request) => !passed.has(keyOf(request)));

  using _window = { [Symbol.dispose]: announceWindow(caller, folders) };
  using _watcher = {
    [Symbol.dispose]: watchRequests(caller, folders, (requests) => {
      pending = requests;
      if (current ? !requests.some(({ id }) => id === current?.id) : next()) interrupt.abort();
    }),
  };

  for (let unasked = false; ; unasked = interrupt.signal.aborted) {
    interrupt = new AbortController();
    const { signal } = interrupt;
    const request = (current = next());
    if (!request) {
      // The prompt swallows what is typed meanwhile, which would otherwise answer the next request.
      const answer = await prompt("Nothing to review. Waiting for requests; q quits. ", signal);
      if (!signal.aborted && (answer === undefined || /^q/i.test(answer))) return;
      if (!signal.aborted) await welcomeBack(caller);
      continue;
    }
    const choice = await askAbout(request, signal, unasked ? performance.now() + READING_MS : 0);
    passed.add(keyOf(request));
    if (signal.aborted) print(styled("dim", `${request.id} was decided elsewhere, or replaced.`));
    else if (choice === "quit") return;
    else if (choice === "skip") passed.add(keyOf({ ...request, hold: undefined }));
    else {
      await applyDecision(caller, request, choice).catch((error: unknown) => printError(errorMessage(error)));
      // The request left the queue by the person's own doing.
      interrupt = new AbortController();
    }
  }
}
