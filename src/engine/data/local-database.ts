import { isDisposable, weighLoss } from "../loss/index.ts";
import type { Step } from "../step.ts";
import { isKnown } from "../text.ts";
import type { SqlSession } from "./sql.ts";

/** Committed rows may still be in these, so a snapshot without them would miss data. */
const COMPANIONS = ["", "-wal", "-shm", "-journal", ".wal"];

/** Raises what a session found for a database in a local file, which a snapshot can bring back. */
export async function reportLocally(session: SqlSession, name: string | undefined, step: Step): Promise<void> {
  if (session.found.length === 0 || !name || name === ":memory:") return;
  const path = step.files.real(step.resolve(name.replace(/^file:(?:\/\/)?([^?]*).*/, "$1")));
  if (!isKnown(path)) return session.report();
  const paths = COMPANIONS.map((suffix) => path + suffix);
  if (step.situation.facts.type(path) !== "file" || isDisposable(path, step.situation)) return;
  await step.settle();
  const loss = await weighLoss(paths, step);
  const onlyCopy = loss.files.length > 0;
  const isAsked = onlyCopy && !(await step.situation.authorship?.madeFile(path));
  for (const {
    loss: { verb, name: table },
    step: site,
  } of session.found) {
    const concern = { rule: "sql.local-file", detail: `${verb} ${table} in ${step.show(path)}`, target: path, loss };
    site.emit({
      kind: "discard",
      concern: isAsked ? concern : undefined,
      atRisk: { paths, repositories: [], onlyCopy },
    });
  }
}
