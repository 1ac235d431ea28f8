import * as vscode from "vscode";
import { describePermission, listPermissions } from "../../guard/permissions.ts";
import { watchedFolders, type Context } from "../context.ts";
import { when } from "../wording.ts";
import { Row, Tree } from "./tree.ts";

/** Each row's subject is the permission's id. */
export function permissionsView({ caller, monitor }: Context): vscode.Disposable {
  const tree = new Tree<string>("belay.permissions", () =>
    listPermissions(caller, watchedFolders()).map(
      (permission) =>
        new Row({
          id: permission.id,
          label: permission.label,
          description: `${permission.rule} · ${permission.conversation ? "conversation" : "repository"}`,
          tooltip: `${describePermission(permission)}\nGranted ${when(permission.grantedAt)}`,
          icon: "unlock",
          subject: permission.id,
        }),
    ),
  );
  return vscode.Disposable.from(
    tree,
    monitor.onLog(() => tree.refresh()),
  );
}
