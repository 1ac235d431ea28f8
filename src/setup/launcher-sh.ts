// The launcher on Linux and macOS. Starting a process costs more than a verdict, so its fast path uses only what is
// built into bash 3.2. A host's own shell may read it in place of running it, so any sh can parse it, and it always
// ends that shell. Every way out of the fast path but a whole reply leads to the hook's own process.
import { ADDRESS_FILE, SERVICE_FOLDER } from "../service/address.ts";
import { FREE_LINES, MOST_PAYLOAD_BYTES, SILENCE_SECONDS, START_SERVICE, WORKING } from "../service/protocol.ts";
import { BUNDLES_FOLDER, LAUNCHER_NAME, quoteForSh, RUNTIMES_FILE } from "./commands.ts";

/** So many characters always fit in a pipe on Linux, so sending them cannot block. */
const SMALL_PAYLOAD = 15_000;
/** Bash 3.2 reads a byte at a time, so beyond this the hook's own process is quicker. */
const MOST_BYTES_ON_OLD_BASH = 65_536;

/** An everyday call then ends before any garbage is collected. */
const NO_EARLY_COLLECTION = "--min-semi-space-size=8";

const IN_PROCESS = `belay_judge() {
  belay_runtime=
  if [ -r "$belay_hook" ] && [ -r "$BELAY_HOME/${RUNTIMES_FILE}" ]; then
    while IFS= read -r belay_runtime; do
      if [ -f "$belay_runtime" ] && [ -x "$belay_runtime" ]; then break; fi
    done <"$BELAY_HOME/${RUNTIMES_FILE}"
  fi
  if [ -n "$belay_runtime" ]; then exec "$belay_runtime" ${NO_EARLY_COLLECTION} "$belay_hook" "$1" "$2" $belay_wish; fi
  cat >/dev/null 2>&1
  exit 0
}`;

// Descriptors: 3 and 4 take and give back a line, 5 sends, 6 receives. A pipe is opened both ways first, so that opening
// never blocks. 3 and 6 only read, so that they end at once when the service has died.
// Where there is /proc, the service reads the environment there: bash would write it a line at a time.
const OFFER = `belay_field() { IFS= read -r -d '' -t ${SILENCE_SECONDS} -u 6 "$1"; }
belay_ask() {
  belay_sender=
  if [ -n "$belay_proc" ] && [ "\${#belay_payload}" -lt ${SMALL_PAYLOAD} ]; then
    printf '%s\\0' "$1" "$PWD" $$ "$belay_payload" >&5
  else
    { printf '%s\\0' "$1" "$PWD"; export -p; printf '\\0%s\\0' "$belay_payload"; } >&5 &
    belay_sender=$!
  fi
  while belay_field belay_status && belay_field belay_out && belay_field belay_error; do
    if [ "$belay_status" != ${WORKING} ]; then return 0; fi
  done
  if [ -n "$belay_sender" ]; then kill -9 "$belay_sender"; fi
  return 1
}
belay_offer() {
  IFS= read -r -n 1 -t ${SILENCE_SECONDS} -u 3 belay_line || return
  belay_status= belay_taken=1
  LC_ALL=C IFS= read -r -N ${MOST_PAYLOAD_BYTES} belay_payload
  belay_end=$?
  if [ $belay_end = 2 ]; then
    LC_ALL=C IFS= read -r -d '' -n ${MOST_BYTES_ON_OLD_BASH} belay_payload
    belay_end=$?
  fi
  if [ $belay_end = 1 ]; then
    belay_ask "$1" 5<>"$belay_pipes/$belay_line.request" 7<>"$belay_pipes/$belay_line.reply" \\
      6<"$belay_pipes/$belay_line.reply" 7>&- || return
  fi
  printf %s "$belay_line" 4<>"$belay_pipes/${FREE_LINES}" >&4
  return 0
}`;

/** `bundle` names a folder in Belay's folder of bundles. */
export const forSh = (home: string, bundle: string): string => `#!/bin/sh
# Written by Belay, and replaced when it is updated.
export BELAY_HOME=${quoteForSh(home)} ELECTRON_RUN_AS_NODE=1
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS belay_taken belay_payload belay_pid
belay_hook="$BELAY_HOME/${BUNDLES_FOLDER}/${bundle}/hook.js"
belay_address="$BELAY_HOME/${SERVICE_FOLDER}/${ADDRESS_FILE}"
belay_wish=
${IN_PROCESS}
if [ "\${BELAY_SERVICE-}" = off ] || [ ! -O "$BELAY_HOME" ] || [ ! -x /bin/bash ]; then belay_judge "$@"; fi
belay_wish=${START_SERVICE}
{ read -r belay_pid belay_pipes belay_program <"$belay_address"; } 2>/dev/null
belay_pipes="$BELAY_HOME/${SERVICE_FOLDER}/$belay_pipes"
belay_proc=
if [ -e /proc/self/ns ]; then belay_proc=/proc/$belay_pid/ns; fi
# It must be this version and this user's, and see the same disks and processes.
[ -n "$belay_pid" ] && [ "$belay_program" -ef "$belay_hook" ] && [ -O "$belay_pipes/${FREE_LINES}" ] &&
  { [ -z "$belay_proc" ] || { [ "$belay_proc/mnt" -ef /proc/self/ns/mnt ] && [ "$belay_proc/pid" -ef /proc/self/ns/pid ]; }; } ||
  belay_judge "$@"
if [ -z "\${BASH_VERSION-}" ]; then
  # Bash starts sooner without a locale to load. After other events Belay may run the project's tools, which need theirs.
  if [ "$2" = before-tool ]; then export LC_ALL=C; fi
  exec /bin/bash -p "$BELAY_HOME/bin/${LAUNCHER_NAME}" "$@"
fi
set +o posix +eu
${OFFER}
if belay_offer "$1" 2>/dev/null 4<>"$belay_pipes/${FREE_LINES}" 3<"$belay_pipes/${FREE_LINES}" 4>&-; then
  case $belay_status in [0-9]*)
    printf %s "$belay_out"
    printf %s "$belay_error" >&2
    exit "$belay_status"
  esac
  belay_wish=
else
  { : >"$belay_address"; } 2>/dev/null
fi
if [ -n "$belay_taken" ]; then
  eval 'exec 3<&0 < <(printf %s "$belay_payload"; [ $belay_end = 1 ] || exec cat <&3) 3<&-'
fi
belay_judge "$@"
`;
