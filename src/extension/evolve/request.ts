import { changesOfRequest, shadowTest, type ShadowResult } from "../../evolve/index.ts";
import { readPending } from "../../guard/queue.ts";
import type { ReviewRequest } from "../../guard/request.ts";
import type { Context } from "../context.ts";
import type { Review } from "../panel/review.ts";
import { withShadowTest } from "./choice.ts";
import { outputTail, requireRegression, resultContent, testWithProgress } from "./testing.ts";

const OUTPUT_IN_NOTE = 1500;

/** Without a pass there is nothing to approve, and the refusal tells the agent what failed. */
function failedReview(review: Review, result: ShadowResult): Review {
  const told = `The change was tried in a copy, where ${result.summary}\n${outputTail(result).slice(-OUTPUT_IN_NOTE)}`;
  return {
    ...review,
    content: () => ({
      ...review.content(),
      ...resultContent(result),
      findings: [],
      accept: undefined,
      assurance: {
        tone: "danger",
        text: "It did not pass, and your files are as they were. Deny tells the agent why.",
      },
    }),
    reject: (note) => review.reject([note, told].filter(Boolean).join("\n")),
  };
}

/** Tests the writes that a request shows, and puts the request back in the panel with the result. */
export async function testRequest(
  context: Context,
  { request, root, review }: { readonly request: ReviewRequest; readonly root: string; readonly review: Review },
): Promise<void> {
  const { caller, panel } = context;
  const changes = await changesOfRequest(caller, request);
  const regression = await requireRegression(caller, root);
  const result = await testWithProgress((signal) =>
    shadowTest(caller, { root, title: request.title, changes, regression, signal }),
  );
  if (!readPending(caller, request.id)) return;
  const tested = { ...review, content: () => ({ ...review.content(), ...resultContent(result) }) };
  // A test that could not run says nothing about the change, so the person decides as they would have without it.
  if (result.outcome === "passed" || result.outcome === "not-run") panel.offer(tested);
  else if (result.outcome === "stopped") panel.offer(withShadowTest(context, request, review));
  else panel.offer(failedReview(review, result));
  panel.open(request.id);
}
