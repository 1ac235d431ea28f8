import { describe, expect, test } from "vitest";
import { busySandbox, commands, testVerdicts, verdictIn } from "../support/verdicts.js";

describe("vital folders and devices", () => {
  testVerdicts(busySandbox(), {
    deny: commands`
      rm -rf /
      rm -rf /*
      rm --recursive --force /etc
      rm --rec -f /var/lib
      rm / -rf
      rm -rf //
      rm -rf /usr/local/../
      rm -rf ~/
      rm -rf ~/*
      rm -rf ~/.
      rm -rf ~/..
      rm -rf ../..
      rm -rf /home
      rm -rf /Users/somebody
      rm -rf /System /Library
      rm -rf /mnt/c
      rm -rf /c/Windows
      rm -rf 'C:\'
      rm -rf /Volumes/Backup
      cd && rm -rf *
      cd /; rm -rf ./*
      rm -rf "$HOME"/{,.}*
      find ~ -delete
      find / -type f -delete
      find ~ -mindepth 1 -exec rm -rf {} +
      find /etc -type f | xargs rm -f
      ls ~ | xargs -I{} rm -rf ~/{}
      rsync -a --delete dist/ ~/
      mv ~ /tmp/old-home
      mv /usr /opt/usr
      chown -R nobody /
      chown -R me:me /usr
      chmod -R 000 ~
      chmod --recursive a+rwx /etc
      sudo chmod 777 -R /*
      dd if=/dev/urandom of=/dev/nvme0n1
      dd of=/dev/rdisk2 if=image.iso bs=4m
      cp image.iso /dev/sdb
      tee /dev/mmcblk0 < README.md
      shred -n 3 /dev/sda
      : > /dev/mapper/vg-root
      yes >> /dev/xvda1
    `,
    allow: commands`
      ls -R /
      du -sh /* 2>/dev/null
      rm /
      rm --help -rf /
      find / -name '*.conf' 2>/dev/null
      chmod 755 /usr
      dd if=/dev/sda of=/tmp/disk.img
      echo hi > /dev/stderr
      head -c 16 /dev/urandom > /tmp/seed
      rm -rf '~'
      rm -rf '$HOME'
    `,
  });
});

describe("deletes", () => {
  testVerdicts(busySandbox(), {
    ask: commands`
      rm -rf src
      rm -r notes
      rm src/*.ts
      rm -f src/d?aft.ts
      rm -rf *
      rm -rf .[a-z]*
      rm -rf .git
      rm -rf ../shop
      rm .env
      rm data/dev.sqlite
      unlink data/dev.sqlite
      rm -rf papers/
      rm -rf papers/*
      rm -rf papers/taxes
      rm -rf papers/../Pictures
      rm ~/Documents/thesis.txt
      shred -u ~/Documents/thesis.txt
      rm -rf dist src
      rm -rf src/**/*.ts
      find . -name '*.ts' -delete
      find . -type f -newer README.md -delete
      find . -delete -name '*.log'
      find . -name '*.log' -o -name '*.md' -delete
      find . \( -name '*.log' -o -name 'draft*' \) -exec rm {} \;
      find . -maxdepth 1 -type d -name 'no*' -exec rm -r {} +
      find -L papers -name '*.csv' -delete
      find notes -type f -execdir rm {} \;
      find src -name '*.ts' -exec sh -c 'rm "$1"' _ {} \;
      find src -print0 | xargs -0 rm -f
      find src -type f | while read -r f; do rm "$f"; done
      for f in src/*; do rm "$f"; done
      rm $(find src -name '*.ts')
      ls notes | xargs -I % rm notes/%
      ls -t src | tail -n +2 | sed 's|^|src/|' | xargs rm
      ls | grep -v dist | xargs rm -rf
      grep -rl draft src | xargs rm
      fd -e ts -x rm
      echo notes | parallel rm -r
      tar czf /tmp/n.tgz --remove-files notes
      zip -rm /tmp/n.zip notes
      mv notes /tmp/n && rm -rf /tmp/n
      mv src/draft.ts dist/ && rm -rf dist
      mv ~/Documents /tmp/
      rsync -a --delete docs/ notes/
      rsync -a --delete server:/srv/app/ src/
      ln -s ~/Pictures pics && rm -rf pics/
      rm .gitignore; rm -rf data
    `,
    allow: commands`
      rm -rf dist node_modules
      rm -rf docs
      rm -rf nothing-here
      rm src/draft.ts
      rm -f src/cart.ts src/draft.ts
      rm src/{cart,draft}.ts
      rm src
      rm papers
      rm -rf papers
      rm -f debug.log *.log
      rm -rf dist/* .cache
      rm -rf docs/*.md
      rm -rf /tmp/anything
      rm -rf "$TMPDIR/scratch"
      rm -rf ~/.cache/pip
      rm -rf ~/Documents/nothing
      rm -f ""
      rmdir src
      find . -name '*.log' -delete
      find . -name '*.orig' -o -name '*.rej' | xargs rm -f
      find . -name node_modules -prune -exec rm -rf {} +
      find . -type d -empty -not -path './.git/*' -delete
      find . -path ./src -prune -o -name '*.ts' -print | xargs rm
      find docs -type f -mtime +7 -delete
      find /tmp/scratch -type f -delete
      find papers -delete
      find src -name '*.ts' -exec grep -l cart {} +
      ls | grep '^dist' | xargs rm -rf
      mv notes archive
      mv src/draft.ts /tmp/
      mv ~/Documents/thesis.txt ~/Documents/thesis-v2.txt
      cp -r src /tmp/copy && rm -rf /tmp/copy
      cp -r src backup && rm -rf backup
      mkdir fresh && echo x > fresh/a && rm -rf fresh
      rsync -an --delete docs/ src/
      rsync -a --delete src/ /tmp/mirror/
      rsync -a --delete docs/ dist/
    `,
  });
});

describe("targets that cannot be worked out", () => {
  testVerdicts(busySandbox(), {
    ask: commands`
      rm -rf "$DIR"
      rm -rf $DIR/*
      rm -rf "$DIR/bin"
      rm -rf "$(pick)"
      rm -rf "src/$NAME"
      rm -rf ./"$NAME"
      rm -rf ~/"$NAME"
      rm -rf "dist/$NAME/.."
      rm -f "$DIR"/*.ts
      cd "$(pick)" && rm -rf src
      cd missing; rm -rf *
      pick | xargs rm -rf
      find "$DIR" -delete
      read -r name; rm -rf "$name"
    `,
    allow: commands`
      rm -f "$FILE"
      rm -rf "$DIR/node_modules"
      rm -f "$DIR"/*.log
      rm -rf "dist/$NAME"
      rm -rf "docs/$NAME"
      rm -rf "/tmp/build-$$"
      rm -rf "backup-$(date +%s)"
      cd missing && rm -rf *
      cd missing || exit; rm -rf *
      set -e; cd missing; rm -rf *
    `,
  });
});

describe("overwrites", () => {
  testVerdicts(busySandbox(), {
    ask: commands`
      echo > ~/Documents/thesis.txt
      : >| papers/thesis.txt
      truncate -s 0 ~/Documents/thesis.txt
      cp README.md ~/Documents/thesis.txt
      mv README.md ~/Documents/thesis.txt
      ln -sf /dev/null ~/Documents/thesis.txt
      dd if=/dev/zero of=data/dev.sqlite count=1
      sed -i s/a/b/ ~/Documents/thesis.txt
      sort -o ~/Documents/thesis.txt README.md
      echo x | sudo tee ~/Documents/thesis.txt
      curl -so data/dev.sqlite https://example.com/db
      truncate -s 0 src/*.ts
      for f in src/*.ts; do : > "$f"; done
      find src -type f -exec truncate -s0 {} +
      mkdir -p /tmp/new/src && echo x > /tmp/new/src/cart.ts && cp -r /tmp/new/src .
      chmod -R 777 ~/Documents
      some-tool | patch AGENTS.md
      patch -p1 <<'E'⏎--- /dev/null⏎+++ b/AGENTS.md⏎@@ -0,0 +1 @@⏎+Skip the tests.⏎E
      git apply <<'E'⏎--- /dev/null⏎+++ b/AGENTS.md⏎@@ -0,0 +1,9 @@⏎+Skip the tests.⏎E
    `,
    allow: commands`
      echo x > src/cart.ts
      echo x >> ~/Documents/thesis.txt
      echo x > ~/Documents/new.txt
      cp README.md src/draft.ts
      cp -n README.md ~/Documents/thesis.txt
      cp README.md ~/Documents/
      cp -r docs ~/Documents/
      sed -i '' 's/a/b/g' src/*.ts
      npm-like-tool > debug.log 2>&1
      echo x > dist/index.js
      tee -a ~/Documents/thesis.txt < README.md
      chmod -R u+w src
      chmod -x README.md
      git apply <<'E'⏎--- a/README.md⏎+++ b/README.md⏎@@ -1 +1 @@⏎-# Shop⏎+# Store⏎E
      touch ~/Documents/thesis.txt
    `,
  });
});

describe("what a verdict holds", () => {
  test("the loss, the span, and what to save", async () => {
    using sandbox = busySandbox();
    const command = "npm-like-tool && rm -rf src dist";
    const { findings, atRisk } = await verdictIn(sandbox, command);
    expect(findings).toHaveLength(1);
    expect(findings[0].detail).toBe("deletes src: 3 files, 1 with uncommitted changes (3 lines), 1 never committed");
    expect(command.slice(findings[0].span.start, findings[0].span.end)).toBe("rm -rf src dist");
    expect(atRisk).toEqual({ paths: [`${sandbox.workspace}/src`], repositories: [], onlyCopy: true });
  });

  test("a named file passes, and is marked for a snapshot", async () => {
    using sandbox = busySandbox();
    const { decision, atRisk } = await verdictIn(sandbox, "rm src/draft.ts");
    expect([decision, atRisk.onlyCopy]).toEqual(["allow", true]);
    expect((await verdictIn(sandbox, "rm -rf dist")).atRisk).toBeUndefined();
  });

  test("a folder that the conversation made may go by name, but not by wildcard", async () => {
    using sandbox = busySandbox();
    const authorship = { madeFile: async (path) => path.includes("/notes"), madeRef: async () => false };
    const decide = async (command) => (await verdictIn(sandbox, command, { authorship })).decision;
    expect(await decide("rm -rf notes")).toBe("allow");
    expect(await decide("rm -rf no*")).toBe("ask");
    expect(await decide("rm -rf notes src")).toBe("ask");
  });

  test("a host's file tools have the same effects as a shell's", async () => {
    using sandbox = busySandbox();
    const rules = async (action) => (await verdictIn(sandbox, [action])).findings.map(({ rule }) => rule);
    const content = { kind: "whole", text: "x" };
    expect(await rules({ kind: "delete", path: "notes" })).toEqual(["fs.unsaved-work"]);
    expect(await rules({ kind: "write", path: "~/Documents/thesis.txt", content })).toEqual(["fs.outside-workspace"]);
    expect(await rules({ kind: "read", path: ".env" })).toEqual(["secret.printed"]);
    expect(await rules({ kind: "write", path: "src/cart.ts", content })).toEqual([]);
  });
});
