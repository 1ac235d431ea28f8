import type { Caller } from "../store/caller.ts";

interface Notifier {
  readonly program: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

const APPLE_SCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

// Windows shows toasts only for a registered application, so this one goes by PowerShell's name.
const TOAST_SCRIPT = String.raw`
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$toast = $manager::GetTemplateContent('ToastText02')
$lines = $toast.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:BELAY_TITLE
$lines.Item(1).InnerText = $env:BELAY_BODY
$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show($toast)`;

/** notify-send reads backslash escapes in the body, and the desktop then reads markup. */
const escapeBody = (text: string): string =>
  text.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The texts travel as arguments or variables, never as part of a script. */
function notifierFor({ platform, env }: Caller, title: string, body: string): Notifier {
  if (platform === "darwin") {
    return { program: "osascript", args: [...APPLE_SCRIPT.flatMap((line) => ["-e", line]), "--", title, body] };
  }
  if (platform === "win32" || env.WSL_DISTRO_NAME) {
    return {
      program: "powershell.exe",
      args: [
        "-NoProfile",
        "-NonInteractive",
        "-EncodedCommand",
        Buffer.from(TOAST_SCRIPT, "utf16le").toString("base64"),
      ],
      env: { BELAY_TITLE: title, BELAY_BODY: body, WSLENV: "BELAY_TITLE:BELAY_BODY" },
    };
  }
  return { program: "notify-send", args: ["--app-name=Belay", "--icon=dialog-warning", "--", title, escapeBody(body)] };
}

/** Shows a notification of the operating system. False where there is none to be had. */
export async function notifyDesktop(caller: Caller, title: string, body: string): Promise<boolean> {
  const { program, args, env } = notifierFor(caller, title, body);
  try {
    const { x } = await import("tinyexec");
    const nodeOptions = { env: { ...caller.env, ...env } };
    return (await x(program, args, { nodePath: false, timeout: 10_000, nodeOptions })).exitCode === 0;
  } catch {
    return false;
  }
}
