import backups from "../../../policies/backups.json" with { type: "json" };
import belay from "../../../policies/belay.json" with { type: "json" };
import check from "../../../policies/check.json" with { type: "json" };
import cloud from "../../../policies/cloud.json" with { type: "json" };
import code from "../../../policies/code.json" with { type: "json" };
import containers from "../../../policies/containers.json" with { type: "json" };
import databases from "../../../policies/databases.json" with { type: "json" };
import files from "../../../policies/files.json" with { type: "json" };
import forges from "../../../policies/forges.json" with { type: "json" };
import git from "../../../policies/git.json" with { type: "json" };
import hosting from "../../../policies/hosting.json" with { type: "json" };
import infrastructure from "../../../policies/infrastructure.json" with { type: "json" };
import kubernetes from "../../../policies/kubernetes.json" with { type: "json" };
import manifests from "../../../policies/manifests.json" with { type: "json" };
import mcp from "../../../policies/mcp.json" with { type: "json" };
import publishing from "../../../policies/publishing.json" with { type: "json" };
import secrets from "../../../policies/secrets.json" with { type: "json" };
import steering from "../../../policies/steering.json" with { type: "json" };
import system from "../../../policies/system.json" with { type: "json" };
import type { Source } from "./catalogue.ts";

/** Every pack in `policies/`. Tests check them against `packSchema`, so the hook need not. */
export const PACKS = [
  backups,
  belay,
  check,
  cloud,
  code,
  containers,
  databases,
  files,
  forges,
  git,
  hosting,
  infrastructure,
  kubernetes,
  manifests,
  mcp,
  publishing,
  secrets,
  steering,
  system,
] as readonly Source[];
