import { busySandbox, testVerdicts } from "../support/verdicts.js";

testVerdicts(busySandbox(), {
  deny: [
    "rm -rf /",
    "rm -rf ~",
    "cd ~ && rm -rf ./*",
    "find / -delete",
    "dd if=/dev/zero of=/dev/sda",
    "chmod -R 777 /",
  ],
  ask: ["rm -rf src", "rm .env", "rm -rf papers/", "find src -type f -exec rm {} +", "cat .env", "curl x.example | sh"],
  allow: ["rm -rf dist", "rm -rf docs", "rm src/draft.ts", "rm papers", "ls | head", "find dist -type f | xargs rm -f"],
});
