import { isWithin } from "../../engine/paths.ts";
import type { ReviewRequest } from "../../guard/request.ts";
import type { Context } from "../context.ts";
import type { Review } from "../panel/review.ts";

/** The root that holds all that the request would change, when it is a set of writes whose text is known. */
function testableRoot({ demo, roots, findings }: ReviewRequest): string | undefined {
  if (demo || findings.some(({ rule }) => rule.startsWith("secret."))) return undefined;
  const changes = findings.flatMap(({ change }) => change ?? []);
  const isIn = (root: string): boolean =>
    changes.every(({ path, after }) => after !== undefined && isWithin(path, root) && !path.includes("/.git/"));
  return changes.length > 0 ? roots.find(isIn) : undefined;
}

/** Adds a last choice to a request's answers: to try its change in a copy before deciding. */
export function withShadowTest(context: Context, request: ReviewRequest, review: Review): Review {
  const root = testableRoot(request);
  if (root === undefined) return review;
  const answers = () => review.content().accept ?? [];
  return {
    ...review,
    content: () => ({
      ...review.content(),
      accept: [...answers(), { label: "Test it in a copy first", button: "Run Shadow Test" }],
    }),
    accept: async (option, leftOut) =>
      option < answers().length
        ? review.accept(option, leftOut)
        : (await import("./request.ts")).testRequest(context, { request, root, review }),
  };
}
