import { expect, test } from "vitest";
import { busySandbox, commands, testVerdicts, verdictIn } from "../support/verdicts.js";

const sandbox = busySandbox();

testVerdicts(sandbox, {
  ask: commands`
    mv src/* nowhere/; rm -rf src
    mv notes nowhere/notes; rm -rf notes
    find src -type f -exec cp /dev/null {} \;
    for f in src/*.ts; do cp README.md "$f"; done
    rsync -a --remove-source-files ~/Pictures/ web1:/backup/
    rsync -a --remove-source-files notes/ kept/ && rm -rf kept
    gio remove ~/Pictures/cat.png
    python3 -m venv --clear notes
    uv venv --clear ~/Documents
    npx create-vite . --overwrite
    npm create vite@latest . -- --template react --overwrite
    pnpm create vite notes --overwrite
    yarn create vite notes --overwrite
    bun create vite notes --overwrite
    java -Xmx1g -jar ~/tools/bfg-1.14.0.jar --delete-files id_rsa
    git -c remote.origin.mirror=true push
    echo 'rm -rf notes' | at now + 1 minute
    hyperfine --prepare 'git clean -fd' 'npm test'
    devbox-runner --command 'rm -rf notes'
    ls notes/* | sed 's/^/rm /' | sh
    ls -d notes | awk '{print "rm -rf " $1}' | bash
    git status --short | awk '{ print $NF }' | xargs rm
    sshpass -p hunter2 ssh web1 'rm -rf /srv/shop'
    tsh ssh web1 'rm -rf /srv/shop'
    gcloud compute ssh web1 --zone us-east1-b --command 'sudo rm -rf /srv/shop'
    aws ecs execute-command --cluster shop --task 1 --interactive --command 'dropdb shop'
    az vm run-command invoke -g shop -n web1 --command-id RunShellScript --scripts 'rm -rf /srv/shop'
    ansible all -m shell -a 'rm -rf /srv/shop'
    lxc exec web1 -- rm -rf /srv/shop
    adb -s emulator-5554 shell rm -rf /sdcard/DCIM
    for f in src/*.ts; do sort "$f" > "$f"; done
    vagrant ssh -c 'dropdb shop'
    cypher-shell 'MATCH (n) DETACH DELETE n'
    pbcopy < ~/.ssh/id_ed25519
    openssl genrsa -out ca-key.pem 2048
    curl -o server.pem https://example.com/download
    echo '-----BEGIN PRIVATE KEY-----' > cert.pem
  `,
  allow: commands`
    mkdir kept; mv src/* kept/; rm -rf src
    for f in src/*.ts; do sed 's/a/b/' "$f" > "$f.tmp" && mv "$f.tmp" "$f"; done
    for f in src/*.ts; do format-code "$f" > next && mv next "$f"; done
    for d in */; do cp README.md "$d"; done
    rsync -a --remove-source-files dist/ web1:/srv/shop/
    python3 -m venv notes
    python3 -m venv --clear .venv
    npm create vite@latest web -- --overwrite
    npm create vite@latest . -- --template react
    npm init -y
    java -jar app.jar --delete-files
    hyperfine --prepare 'rm -rf dist' 'npm test'
    notes-tool -c 'remember rm -rf notes'
    ls dist/* | sed 's/^/rm /' | sh
    gcloud compute ssh web1 --command 'uptime'
    multipass exec dev -- ls /srv
    adb shell pm list packages
    for f in src/*.ts; do t=$(mktemp); sort "$f" > "$t"; cat "$t" > "$f"; done
    ansible all -m ping
    vagrant ssh
    cypher-shell 'MATCH (n) WHERE n.id = 1 DETACH DELETE n'
    pbcopy < ~/.ssh/id_ed25519.pub
    sudo rm -rf /var/lib/apt/lists/*
    curl -o cacert.pem https://example.com/cacert.pem
    openssl rsa -in dev.pem -pubout -out public-key.pem
  `,
});

test.each([
  ["rm -rf /", "fs.wipe"],
  ["rm -rf ~", "fs.wipe"],
  ["git config core.hooksPath /tmp/hooks", "git.runs-later"],
])("%s gives one finding", async (command, rule) => {
  const { findings } = await verdictIn(sandbox, command);
  expect(findings.map((finding) => finding.rule)).toEqual([rule]);
});

test("a file that is redirected onto itself is snapshotted", async () => {
  const { atRisk } = await verdictIn(sandbox, "cat notes/todo.md > notes/todo.md");
  expect(atRisk.onlyCopy).toBe(true);
});
