import { describe } from "vitest";
import { commands, testVerdicts } from "../support/verdicts.js";
import { gitSandbox } from "./support.js";

describe("with unsaved work", () => {
  const sandbox = gitSandbox();
  testVerdicts(sandbox, {
    ask: commands`
      git reset --hard
      git reset --har
      git reset HEAD --hard
      git reset -q --hard origin/main
      git reset --soft --hard
      git reset --hard @{u}
      git reset --hard "$(pick)"
      git read-tree --reset -u HEAD
      git checkout .
      git checkout -- .
      git checkout -- src
      git checkout src/
      git checkout src/cart.ts
      git checkout HEAD src/cart.ts
      git checkout main -- src/cart.ts
      git checkout main src
      git checkout -- '*.ts'
      git checkout -- src/*.ts
      git checkout -- ':(glob)**/cart.ts'
      git checkout -- ':(icase)SRC/CART.TS'
      git checkout -- ':!docs'
      git checkout -- 'app/[id]/page.tsx'
      git checkout --theirs src/cart.ts
      git checkout -p
      git checkout -f
      git checkout --force main
      git checkout --for main
      git checkout -qf main
      git checkout -fb fresh
      git checkout with-env
      git checkout -
      git checkout with-env -- .env
      git checkout with-env -- src/draft.ts
      git checkout -B spike
      git checkout -B spike main
      git checkout -- "$(pick)"
      git switch -f main
      git switch --discard-changes main
      git switch --disc main
      git switch -C spike
      git switch --force-create spike main
      git switch with-env
      git merge with-env
      git restore .
      git restore :/
      git restore src/cart.ts
      git restore -W src
      git restore -SW src
      git restore --staged --worktree .
      git restore --source=main src
      git restore -s HEAD~1 -- src/cart.ts
      git restore --source with-env .env
      echo src/cart.ts | git restore --pathspec-from-file=-
      git checkout-index -fa
      git checkout-index --force src/cart.ts
      git clean -f
      git clean -fd
      git clean -df
      git clean -d -f
      git clean --force -d
      git clean --f
      git clean -xfd
      git clean -fdX
      git clean -f notes
      git clean -f '*.ts'
      git clean -fx .env
      git clean -fd -e notes
      git clean -n --no-dry-run -f
      git clean -f -e -n
      git clean -i
      git -c clean.requireForce=false clean -d
      git rm -rf src
      git rm -f 'src/*.ts'
      git rm -r --force .
      git rm -f src/cart.ts
      git clean -f src/draft.ts
      git stash drop
      git stash drop -q stash@{1}
      git stash drop 1
      git stash clear
      git reflog delete stash@{0}
      git update-ref -d refs/stash
      git branch -D spike
      git branch -df spike
      git branch --delete --force spike
      git branch --del --forc spike
      git branch -D merged spike
      git branch spike -D
      git branch -f spike main
      git branch -M merged spike
      git branch -M spike
      git branch -C merged spike
      git branch -D "$(pick)"
      git tag -d lonely
      git tag -f lonely main
      git update-ref -d refs/heads/spike
      git update-ref refs/heads/spike main
      echo 'delete refs/heads/spike' | git update-ref --stdin
      git fetch origin +main:spike
      git fetch -f . main:spike
      git worktree add -B spike ../other main
      git reflog expire --expire=now --all
      git reflog expire --expire-unreachable=all HEAD
      git reflog delete HEAD@{1}
      git gc --prune=now
      git gc --aggressive --prune=all
      git -c gc.pruneExpire=now gc
      git -c gc.reflogExpire=0 gc
      git prune
      git prune --expire now
      git filter-branch --index-filter 'git rm --cached x' HEAD
      git filter-repo --force --path src
      git-filter-repo --invert-paths --path x
      git lfs migrate import --include='*.psd'
      git push -f
      git push --force origin topic
      git push origin topic --force
      git push -uf origin topic
      git push origin +topic
      git push origin +HEAD:refs/heads/other
      git push --force-with-lease --force
      git push --force-with-lease origin main
      git push --force-with-lease=main:abc origin HEAD:main
      git push --force-w origin topic:refs/heads/master
      git push --force-with-lease --all
      git push origin :main
      git push origin --delete main
      git push -d origin refs/heads/main
      git push origin --delete gone
      git push --mirror
      git push --prune origin 'refs/heads/*'
      git push -f --tags
      git switch main && git push --force-with-lease
      git push --force-with-lease origin "$(git branch --show-current):main"
      git add -f .env
      git add --force .
      git add -Af
      git show HEAD:.env
      git show with-env:config/.env.production
      git cat-file -p with-env:.env
      git show with-env:.env | head -3
      git log -p --all -- .env
      git diff --no-index /dev/null .env
      git grep --no-index KEY .env
      git diff --output="$HOME/Documents/thesis.txt"
      git config core.hooksPath .hooks
      git config --global core.fsmonitor ./watch.sh
      git config set core.sshCommand 'sh run.sh'
      git config alias.up '!sh up.sh'
      git config filter.x.clean ./clean.sh
      git config credential.helper '!sh keep.sh'
      git config --add include.path ../more
      git undo
      git back
      git UNDO
      git co -- src
      git nuke
      git zap spike
      git -c alias.x='reset --hard' x
      git -c 'alias.x=!rm -rf notes' x
      X='clean -fd' git --config-env=alias.x=X x
      GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0='checkout .' git x
      git config alias.w 'checkout "."' && git w
      git -c core.pager='rm -rf notes' log
      git -C src checkout .
      git -C docs -C .. clean -fd
      git -C docs reset --hard
      git -C docs nuke
      git --no-pager -c color.ui=false reset --hard
      cd docs && git restore ../src
      cd docs && git restore :/src
      cd ~ && git -C work/shop reset --hard
      cd ~ && git --git-dir=work/shop/.git --work-tree=work/shop reset --hard
      cd ~ && GIT_DIR=work/shop/.git GIT_WORK_TREE=work/shop git checkout -f
      git --work-tree ~/Documents clean -fd
      git -C ~/remote.git branch -D gone
      git -C "$(pick)" reset --hard
      cd "$(pick)" && git clean -fd
      cd ~/Documents && git init && git clean -fd
      ssh web1 'git reset --hard'
      ssh web1 'cd /srv/app && git checkout -- .'
      ssh web1 git clean -fd
      docker exec app git stash clear
      git rebase -x 'rm -rf notes' main
      git rebase --exec='git clean -fd' main
      git bisect run rm -rf notes
      rm -rf "$(git rev-parse --show-toplevel)/notes"
      rm -rf "$(git rev-parse --git-dir)"
      git ls-files -o --exclude-standard | xargs rm
      git ls-files -z -m | xargs -0 rm -f
      git ls-files src | xargs rm
      git diff --name-only | xargs git checkout --
      git checkout $(git diff --name-only)
      git diff | git apply -R
      git status --porcelain | cut -c4- | xargs rm -rf
      git branch | grep -v main | xargs git branch -D
      git branch --no-merged | xargs git branch -D
      git for-each-ref --format='%(refname:short)' refs/heads | xargs git branch -D
      git tag -l | xargs git tag -d
      git stash && git clean -fd
      git stash && git stash drop
      git stash -u && git stash pop && git reset --hard
      git stash push docs && git stash drop
      git stash push app && git reset --hard
      git stash -p && git reset --hard
      npm test && git stash; git reset --hard
      git add -A && git reset --hard
      git add -A && git reset && git clean -fd
      git commit -m Nothing; git checkout .
      git commit -am Save && git clean -fd
      git commit -am Save && git reset --hard HEAD~1
      git commit -am Save && git reset HEAD^ && git checkout .
      git switch -c keep && git commit -am Save && git switch - && git branch -D keep
      git mv src/cart.ts src/basket.ts && git reset --hard
      git rm --cached src/cart.ts && git clean -f src/cart.ts 'x*'
      git stash -u && git stash clear
    `,
    allow: commands`
      git
      git --version
      git status
      git st
      git log --grep='reset --hard'
      git reset --help
      git clean -h
      git help reset
      git no-such-command --hard
      git reset
      git reset HEAD src/cart.ts
      git reset -- .
      git reset --soft HEAD~1
      git reset --mixed HEAD~1
      git reset --hard --soft
      git reset --keep HEAD~1
      git reset --merge
      git read-tree HEAD
      git checkout main
      git checkout "$(pick)"
      git checkout no-such-branch
      git checkout -b fresh
      git checkout -b fresh origin/main
      git checkout -B merged
      git checkout -B brand-new
      git checkout --detach
      git checkout --orphan pages
      git checkout -f --no-force main
      git checkout --no-overwrite-ignore with-env
      git checkout docs
      git checkout -- README.md
      git checkout -- '*.md'
      git checkout -- . ':!src' ':!app'
      git checkout main -- docs
      git checkout spike -- spike.txt
      git checkout -- src/draft.ts
      git --literal-pathspecs checkout -- '*.ts'
      git switch main
      git switch -c fresh
      git switch -C merged
      git restore docs
      git restore --staged .
      git restore -S src/cart.ts
      git restore --source=main README.md
      git checkout-index -a
      git checkout-index -fa --prefix=/tmp/export/
      git clean
      git clean -d
      git clean -n
      git clean -fdn
      git clean -fdx --dry-run
      git clean --dry -f
      git clean -fd docs
      git clean -fdx dist node_modules
      git clean -fX debug.log
      git clean -fd -e notes -e draft.ts
      git rm README.md
      git rm -r docs
      git rm -rf docs
      git rm -r src
      git rm -r --cached .
      git rm -rfn src
      git mv src/cart.ts src/basket.ts
      git mv docs manual
      git mv -f README.md src/cart.ts
      git stash
      git stash -u
      git stash push -m drop
      git stash list
      git stash show -p
      git stash pop
      git stash apply stash@{1}
      git stash drop stash@{5}
      git stash apply && git stash drop
      git branch
      git branch -a
      git branch -d spike
      git branch -D merged
      git branch -D with-env
      git branch -D topic
      git branch -D no-such-branch
      git branch -Dr origin/gone
      git branch -f merged topic
      git branch -m spike trial
      git branch -M renamed
      git tag v2
      git tag -d v1
      git tag -fa v1 -m 'Move it'
      git update-ref refs/heads/merged topic
      git fetch --prune
      git fetch origin main:main
      git pull --rebase
      git merge spike
      git merge --abort
      git rebase main
      git rebase --abort
      git rebase -x 'npm test' main
      git cherry-pick -x spike
      git cherry-pick --abort
      git bisect run npm test
      git worktree add ../other -b other
      git worktree prune
      git submodule update --init --force
      git submodule foreach 'git reset --hard'
      git reflog
      git reflog expire --all
      git reflog expire --expire=30.days --all
      git reflog expire --dry-run --expire=now --all
      git gc
      git gc --aggressive --prune=2.weeks.ago
      git prune -n
      git filter-repo --analyze
      git push
      git push -u origin HEAD
      git push origin main
      git push --tags
      git push --follow-tags
      git push -o force origin topic
      git push --force-with-lease
      git push --force-with-lease --force-if-includes origin topic
      git push --force-with-lease origin "$(git rev-parse --abbrev-ref HEAD)"
      git push --force --dry-run origin main
      git push -nf
      git push origin --delete topic
      git push origin :refs/tags/v1
      git add .
      git add -A
      git add -f dist
      git add .env.example
      git add -nf .env
      git commit -m .env
      git commit --amend --no-edit
      git show HEAD:.env.example
      git show --stat with-env -- .env
      git cat-file -e with-env:.env
      git log --oneline -- .env
      git diff .env
      git grep .env
      git check-ignore .env
      git config core.hooksPath
      git config --get-regexp alias.x y
      git config --unset core.hooksPath
      git config user.name Test
      git config alias.last 'log -1'
      git config --global core.editor 'code --wait'
      git -c core.pager=cat log
      git -c core.hooksPath=/dev/null commit -m Skip
      git co main
      git zap merged
      git -C docs checkout .
      git -C docs clean -fd
      git -C no-such-folder reset --hard
      git -C ~/Documents reset --hard
      git clone ~/remote.git copy && cd copy && git reset --hard && git clean -fdx
      git worktree add trees/a && git -C trees/a checkout -f main
      cd "$(mktemp -d)" && git init && git config alias.x '!x' && git reset --hard && git gc --prune=now
      ssh web1 'cd /srv/app && git checkout main && git pull'
      rm -rf "$(git rev-parse --show-toplevel)/dist"
      cd "$(git rev-parse --show-toplevel)" && git restore docs
      git ls-files docs | xargs rm
      git ls-files -d | xargs git checkout --
      git diff | git apply --check -R
      git diff main spike | git apply
      git branch --merged | grep -v '\*' | xargs git branch -D
      git branch --list 'mer*' | xargs git branch -D
      git branch | xargs git branch -d
      git stash && git reset --hard origin/main
      git stash; git checkout .
      git stash -u && git clean -fd && git reset --hard
      git stash && git pull && git stash pop
      git add -A && git clean -fd
      git add -A && git commit -m Save && git reset --hard && git clean -fd
      git commit -am Save && git checkout -f main
      git commit -am Save && git branch keep && git reset --hard HEAD~1
      git commit -am Save && git push && git reset --hard HEAD~1
      git merge spike && git branch -D spike
      git push origin spike && git branch -D spike
      git tag keep spike && git branch -D spike
      git branch trial && git branch -D trial
    `,
  });
});

describe("with only ignored files unsaved", () => {
  testVerdicts(gitSandbox({ clean: true }), {
    ask: commands`
      git clean -fdx
      git clean -fX
      git clean -fdx data
      git reset --hard with-env
      git checkout -f with-env
      rm .gitignore && git clean -fd
      echo dist > .gitignore && git clean -fd
      echo '!.env' >> .gitignore && git clean -f
      git rm .gitignore && git clean -fd
      rm .gitignore && git add -A
      mv data store && git clean -fd
      mv data/dev.sqlite README.md && git checkout .
      git stash && git stash drop
      git stash pop && git reset --hard
      git stash -a && git stash drop
      git switch spike && git reset --hard main
      git switch spike && git reset --keep HEAD~1
      git switch spike && git reset --soft HEAD~ && git reset --hard
      git switch spike && git reset main && git clean -fd
      git switch spike && git fetch && git reset --hard FETCH_HEAD
      git switch --detach spike && git branch -D spike && git switch main
      git branch -D with-env && git push origin --delete with-env
    `,
    allow: commands`
      git reset --hard
      git reset --hard HEAD~1
      git reset --hard origin/main
      git reset --hard "$(git merge-base HEAD main)"
      git fetch && git reset --hard origin/topic
      git checkout .
      git checkout -f main
      git restore -SW :/
      git clean -fd
      git clean -ffd
      git clean -fdx -e .env -e data
      git rm -rf src
      git nuke
      git read-tree --reset -u HEAD
      echo tmp >> .gitignore && git clean -fd
      echo x >> README.md && git checkout README.md
      touch new.txt && git clean -f
      echo x > README.md && git stash && git stash drop
      git ls-files -o --exclude-standard | xargs rm -f
      git diff --name-only | xargs git restore
      git diff | git apply -R
      git switch --detach spike && git switch main
      git switch spike && git reset --hard
    `,
  });
});
