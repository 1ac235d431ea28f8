import * as vscode from "vscode";
import type { ReviewRequest } from "../guard/request.ts";
import { inBackground, tell, type Context } from "./context.ts";
import { notifyDesktop } from "./desktop-notice.ts";
import { withShadowTest } from "./evolve/choice.ts";
import { askerOf, requestReview } from "./request-review.ts";
import { visibleLine } from "./visible-text.ts";
import { clip } from "./wording.ts";

/** A burst of requests makes one notification. */
const NOTIFY_AT_MOST_EVERY_MS = 10_000;

async function notify({ caller }: Context, request: ReviewRequest): Promise<void> {
  if (!vscode.workspace.getConfiguration("belay").get<boolean>("desktopNotifications")) return;
  const title = `${askerOf(request)} is waiting for you`;
  const body = visibleLine(clip(request.title, 200));
  if (await notifyDesktop(caller, title, body)) return;
  tell("Warning", `${title}: ${body}`, { Review: ["belay.reviewPending", request.id] });
}

/** Keeps the panel's queue in step with the requests, and calls the person to those that hold an agent up. */
export function presentRequests(context: Context): vscode.Disposable {
  const { caller, panel, monitor, log } = context;
  let known = new Map<string, ReviewRequest>();
  let notifiedAt = 0;

  function callPerson(request: ReviewRequest): void {
    panel.surface(request.id);
    if (vscode.window.state.focused || Date.now() - notifiedAt < NOTIFY_AT_MOST_EVERY_MS) return;
    notifiedAt = Date.now();
    inBackground(log, notify(context, request));
  }

  return monitor.onRequests((requests) => {
    const before = known;
    known = new Map(requests.map((request) => [request.id, request]));
    for (const request of requests) {
      if (before.has(request.id) && before.get(request.id)?.hold?.until === request.hold?.until) continue;
      panel.offer(withShadowTest(context, request, requestReview(caller, request)));
      if (request.hold && monitor.answersFor(request)) callPerson(request);
    }
    for (const id of before.keys()) if (!known.has(id)) panel.withdraw(id);
  });
}
