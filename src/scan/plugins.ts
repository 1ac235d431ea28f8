// An installed plugin was reviewed as a whole. Its files are quiet while they stay so, and any change is flagged.
import { hasHash } from "../plugins/endings.ts";
import { isBookkeeping, listInstalled } from "../plugins/installed.ts";
import { TOOLKIT } from "../plugins/places.ts";
import { readRecord } from "../plugins/records.ts";
import { placeDrafts } from "./drafts.ts";
import type { Examined } from "./examine.ts";
import { needsApproval } from "./history.ts";
import type { ScanFinding, ScannedFile } from "./model.ts";
import type { Session } from "./session.ts";

const STATES = { changed: "Changed", missing: "Removed", extra: "Added" };

export interface PluginCheck {
  isChanged(name: string): boolean;
  amend(examined: Examined): Examined;
  /** The changed files that the scan did not come across, such as removed ones. */
  rest(): ScannedFile[];
}

export async function openPluginCheck(session: Session): Promise<PluginCheck> {
  const installed = await listInstalled(session);
  const approved = new Set(
    installed.flatMap(({ folder, files }) => Object.keys(files).map((path) => `${folder}/${path}`)),
  );
  const messages = new Map(
    installed.flatMap(({ name, folder, changes }) =>
      changes.map(({ path, state }) => [
        `${folder}/${path}`,
        `${STATES[state]} since the plugin ${name} was installed or updated.`,
      ]),
    ),
  );
  const updated = new Map(Object.entries(readRecord(session, undefined)?.files ?? {}));
  const isFromUpdate = ({ file, subject }: Examined): boolean =>
    subject !== undefined &&
    !needsApproval(file) &&
    file.name.startsWith(`${TOOLKIT}/`) &&
    hasHash(Buffer.from(subject.text), updated.get(file.name.slice(TOOLKIT.length + 1)));
  const isRecord = (name: string): boolean =>
    installed.some(({ folder }) => name.startsWith(`${folder}/`) && isBookkeeping(name.slice(folder.length + 1)));
  const findingsOf = (name: string, message: string, text = ""): ScanFinding[] =>
    placeDrafts(name, text, [{ rule: "plugin", severity: "error", message, about: text }]);
  return {
    isChanged: (name) => messages.has(name),
    amend(examined) {
      const { file, subject, history } = examined;
      const message = messages.get(file.name);
      messages.delete(file.name);
      if (file.approved) return examined;
      if (message) {
        return {
          ...examined,
          file: { ...file, findings: [...findingsOf(file.name, message, subject?.text), ...file.findings] },
        };
      }
      // Once the scan has its own record, what it raises is news, such as a script behind a hook that has turned.
      const isReviewed =
        (approved.has(file.name) || isFromUpdate(examined)) && (!subject || history?.seen?.text !== subject.text);
      return isReviewed || isRecord(file.name)
        ? { ...examined, file: { ...file, findings: [], approved: true } }
        : examined;
    },
    rest: () =>
      Array.from(messages, ([name, message]) => ({
        name,
        kind: "settings",
        findings: findingsOf(name, message),
        runs: [],
        approved: false,
        own: false,
        revertible: false,
      })),
  };
}
