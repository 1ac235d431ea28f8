import { isRoot, isWithin } from "../paths.ts";
import type { Situation } from "../situation.ts";

const oneOf = (names: string): string => `(?:${names.trim().split(/\s+/).join("|")})`;

const POSIX_SYSTEM = oneOf(`
  bin boot dev etc home lib lib32 lib64 media mnt nix opt proc root run sbin snap srv sys usr var
  usr/(?:bin|include|lib|lib64|libexec|local|sbin|share) var/(?:db|lib) boot/efi
  Applications Library System System/Library Users Volumes private private/(?:etc|var)
  (?:home|Users|Volumes)/[^/]+
`);
const WINDOWS_SYSTEM = oneOf(String.raw`
  Windows Windows/(?:System32|SysWOW64|WinSxS) Program\x20Files(?:\x20\(x86\))? ProgramData Users Users/[^/]+
`);
/** A drive as Windows, WSL, Cygwin and Git Bash spell it. */
const DRIVE = "(?:[a-z]:|/(?:mnt/|cygdrive/)?[a-z])";
const SYSTEM_FOLDER = new RegExp(`^(?:/${POSIX_SYSTEM}|${DRIVE}(?:/${WINDOWS_SYSTEM})?)$`, "i");

const DEVICE =
  /^\/dev\/(?:(?:[shv]|xv)d[a-z]+\d*|nvme\d.*|mmcblk\d.*|r?disk.*|(?:mapper|block|md|zvol|vg[^/]*)\/.+|(?:md|dm-|loop|nbd|zd|ada?|da|mtd\w*?)\d\w*|k?mem|root)$|^(?:\/\/?\.\/)?PhysicalDrive\d+$/i;

/** A filesystem root, a drive, a system folder, or a home folder or one above it. */
export const isVital = (path: string, { places }: Situation): boolean =>
  isRoot(path) || isWithin(places.home, path) || (SYSTEM_FOLDER.test(path) && !places.workspace.includes(path));

/** A disk or memory, going by the name: the device need not exist where the check runs. */
export const isStorageDevice = (path: string): boolean => DEVICE.test(path);
