// The launcher on Linux and macOS. Starting a process costs more than a verdict, so its fast path stays in the shell
// that the host started: dash, or bash from 3.2 on. That shell may read it in place of running it, so it always ends
// the shell. Every way out of the fast path but a whole reply leads to the hook's own process.
import { ADDRESS_FILE, SERVICE_FOLDER } from "../service/address.ts";
import {
  FREE_LINES,
  MOST_PAYLOAD_BYTES,
  SEPARATOR,
  SILENCE_SECONDS,
  START_SERVICE,
  WORKING,
} from "../service/protocol.ts";
import { BUNDLES_FOLDER, quoteForSh, RUNTIMES_FILE } from "./commands.ts";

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

// `belay_end` is 1 when the payload was read to its end. Status 2 from `read` means that this bash has no -N.
const IN_BASH = `set +o posix +eu
  belay_patience="-t ${SILENCE_SECONDS}"
  LC_ALL=C IFS= read -r -N ${MOST_PAYLOAD_BYTES} belay_payload 2>/dev/null
  belay_end=$?
  if [ $belay_end = 2 ]; then
    LC_ALL=C IFS= read -r -d '' -n ${MOST_BYTES_ON_OLD_BASH} belay_payload
    belay_end=$?
  fi
  belay_wind() { :; }`;

// Dash's `read` has no time limit, but the end of a child interrupts it. It reads a byte at a time, which beats
// starting `cat` only for the small payload of an everyday call.
const IN_DASH = `belay_patience= belay_end=1
  if [ "$2" = before-tool ]; then
    while IFS= read -r belay_part; do belay_payload="$belay_payload$belay_part
"; done
    belay_payload="$belay_payload$belay_part"
  else
    belay_payload=$(/bin/cat)
  fi
  trap belay_late=1 CHLD
  belay_wind() {
    belay_stop $belay_timer
    belay_late=
    /bin/sleep ${SILENCE_SECONDS} >/dev/null &
    belay_timer=$!
  }`;

// Descriptors: 3 takes a free line, 5 sends, 6 receives. A pipe is first opened both ways, as 4, so that opening never
// blocks. 3 and 6 only read, so they end at once when the service has died. Launchers that read the free lines at the
// same moment may get no letter or several; each letter still goes to just one.
const OFFER = `belay_stop() { if [ $# != 0 ]; then kill -9 "$@"; wait "$@"; fi; }
belay_ask() {
  if [ -n "$belay_proc" ] && [ "\${#belay_payload}" -lt ${SMALL_PAYLOAD} ]; then
    printf '%s\\0' "$1" "$PWD" $$ "$belay_payload" >&5
  else
    {
      printf '%s\\0' "$1" "$PWD"
      export -p
      printf '\\0%s\\0' "$belay_payload"
      [ -n "$belay_patience" ] || exec /bin/sleep 60
    } >&5 &
    belay_sender=$!
  fi
  while [ -z "$belay_late" ] && IFS='${SEPARATOR}' read -r $belay_patience belay_status belay_out belay_error <&6; do
    [ "$belay_status" = ${WORKING} ] || return 0
    belay_wind
  done
  return 1
}
belay_offer() {
  belay_wind
  while [ -z "$belay_taken" ]; do [ -z "$belay_late" ] && read -r $belay_patience belay_taken <&3 || return; done
  belay_line=\${belay_taken%\${belay_taken#?}}
  belay_ask "$1" 5<>"$belay_pipes/$belay_line.request" 4<>"$belay_pipes/$belay_line.reply" \\
    6<"$belay_pipes/$belay_line.reply" 4>&- || return
  printf '%s\\n' $belay_line \${belay_taken#?} 1<>"$belay_pipes/${FREE_LINES}"
}`;

/** `bundle` names a folder in Belay's folder of bundles. */
export const forSh = (home: string, bundle: string): string => `#!/bin/sh
# Written by Belay, and replaced when it is updated.
export BELAY_HOME=${quoteForSh(home)} ELECTRON_RUN_AS_NODE=1
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS belay_payload belay_part belay_out belay_error
belay_hook="$BELAY_HOME/${BUNDLES_FOLDER}/${bundle}/hook.js"
belay_address="$BELAY_HOME/${SERVICE_FOLDER}/${ADDRESS_FILE}"
belay_wish= belay_pid= belay_proc= belay_taken= belay_status= belay_timer= belay_sender= belay_late=
${IN_PROCESS}
[ "\${BELAY_SERVICE-}" != off ] && [ -O "$BELAY_HOME" ] || belay_judge "$@"
[ -n "\${BASH_VERSION-}" ] || [ -x /bin/sleep ] || belay_judge "$@"
belay_wish=${START_SERVICE}
{ read -r belay_pid belay_pipes belay_program <"$belay_address"; } 2>/dev/null
belay_pipes="$BELAY_HOME/${SERVICE_FOLDER}/$belay_pipes"
if [ -e /proc/self/ns ]; then belay_proc=/proc/$belay_pid/ns; fi
# It must be this version and this user's, and see the same disks and processes.
[ -n "$belay_pid" ] && [ "$belay_program" -ef "$belay_hook" ] && [ -O "$belay_pipes/${FREE_LINES}" ] &&
  { [ -z "$belay_proc" ] || { [ "$belay_proc/mnt" -ef /proc/self/ns/mnt ] && [ "$belay_proc/pid" -ef /proc/self/ns/pid ]; }; } ||
  belay_judge "$@"
belay_wish=
if [ -n "\${BASH_VERSION-}" ]; then
  ${IN_BASH}
else
  ${IN_DASH}
fi
${OFFER}
if [ $belay_end = 1 ] && [ "\${#belay_payload}" -lt ${MOST_PAYLOAD_BYTES} ]; then
  {
    if ! belay_offer "$1" 4<>"$belay_pipes/${FREE_LINES}" 3<"$belay_pipes/${FREE_LINES}" 4>&-; then
      belay_status= belay_wish=${START_SERVICE}
      true >"$belay_address"
    fi
    belay_stop $belay_timer $belay_sender
  } 2>/dev/null
fi
case $belay_status in [0-9]*)
  printf %b "$belay_out"
  printf %b "$belay_error" >&2
  exit "$belay_status"
esac
if [ -n "\${BASH_VERSION-}" ]; then
  eval 'exec 3<&0 < <(printf %s "$belay_payload"; [ $belay_end = 1 ] || exec cat <&3) 3<&-'
  belay_judge "$@"
fi
belay_judge "$@" <<END
$belay_payload
END
`;
