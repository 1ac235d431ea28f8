import { say, type Scene } from "./scene.ts";

/** Without a person at the keyboard, the tour gives the answers itself. */
export async function tourInTerminal(scene: Scene): Promise<void> {
  const yes = process.stdin.isTTY && process.stdout.isTTY ? [] : ["--yes"];
  say("An agent wants to tidy up. No window is open, so Belay refuses the step and queues it.");
  await scene.agentTries();

  say("You review it.");
  const [{ id }] = JSON.parse(scene.query("review", "--json"));
  scene.belay("review", id, ...yes);

  say("The agent tries again.");
  if (!(await scene.agentTries())) return;

  say("You regret it.");
  scene.belay("undo", ...yes);
  scene.listDrafts();
}
