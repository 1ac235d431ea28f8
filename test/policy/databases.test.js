import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { splitStatements } from "../../src/engine/data/sql-tokens.ts";
import { busySandbox, testVerdicts, verdictIn } from "../support/verdicts.js";
import { lines } from "./sandbox.js";

const sandbox = busySandbox({
  committed: {
    "db/report.sql": "-- DROP TABLE orders\nSELECT 1;\n",
    "db/reset.sql": "\uFEFF/* start over */\r\ndrop table\r\n  orders;\r\n",
    "db/all.sql": "\\i db/reset.sql\n\\i db/all.sql\n",
    "db/batch.sql": "USE shop\nGO\nDELETE orders\nGO\nSELECT * FROM carts WHERE id = 1\n",
    "db/trigger.sql":
      "CREATE TRIGGER t AFTER INSERT ON a BEGIN\n SELECT CASE WHEN 1 THEN 2 END;\n DELETE FROM cache;\nEND;\n",
    "db/wipe.js": "use shop\ndb.getCollection('orders')\n  .drop()\n",
    "db/seed.db": "rows",
  },
});

testVerdicts(sandbox, {
  ask: lines`
    psql "$DATABASE_URL" -c 'select 1; drop table if exists a, b cascade'
    psql -U shop -tAc 'delete from orders'
    psql --command='UPDATE orders SET paid = true'
    psql -c "DROP TABLE $TABLE"
    psql -c 'UPDATE orders SET total = (SELECT 1 FROM b WHERE b.id = 2)'
    psql -c 'DELETE FROM orders WHERE id = 7 OR 1 = 1'
    psql -c 'DELETE FROM orders WHERE (true)'
    psql -c 'DELETE FROM orders -- WHERE id = 7'
    psql -c 'WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone WHERE id = 1'
    psql -c 'EXPLAIN ANALYZE DELETE FROM orders'
    psql -c 'DO $$ BEGIN EXECUTE $q$DROP TABLE orders$q$; END $$'
    psql -c 'BEGIN; TRUNCATE orders; COMMIT; BEGIN; ROLLBACK'
    psql -c 'ALTER TABLE orders DROP total'
    psql -c 'CREATE TABLE IF NOT EXISTS orders (id int); DROP TABLE orders'
    psql -c '\! rm -rf notes'
    psql -Atc "select 'drop table ' || tablename || ';' from pg_tables" | psql
    psql < db/reset.sql
    cat db/reset.sql | psql
    psql -f db/all.sql
    psql -c "$(cat db/reset.sql)"
    echo 'TRUNCATE orders' > /tmp/x.sql && psql -f /tmp/x.sql
    mysql -uroot -psecret shop -e 'SELECT "it\"s"; TRUNCATE TABLE orders'
    mysql -e '/*!40000 DROP DATABASE shop */'
    mysql -e 'source db/reset.sql'
    mariadb --execute 'DELETE FROM orders'
    sqlcmd -S db -Q 'USE master DROP DATABASE [shop]'
    sqlcmd -i db/batch.sql
    sqlite3 data/dev.sqlite 'DROP TABLE orders'
    sqlite3 -batch data/dev.sqlite < db/reset.sql
    sqlite3 data/dev.sqlite '.read db/reset.sql'
    clickhouse-client -q 'DROP TABLE events'
    cqlsh -e 'DROP KEYSPACE shop'
    bq query --use_legacy_sql=false 'DELETE FROM shop.orders WHERE true'
    wrangler d1 execute shop --remote --command 'DROP TABLE orders'
    turso db shell shop 'DELETE FROM orders'
    prisma db execute --file db/reset.sql
    heroku pg:psql -a shop -c 'TRUNCATE orders'
    ssh db1 "sqlite3 /srv/shop.db 'DROP TABLE orders'"
    kubectl exec db-0 -- psql -c 'DROP SCHEMA public CASCADE'
    docker compose exec -T db mysql shop < db/reset.sql
    redis-cli -u redis://cache -n 2 FLUSHDB ASYNC
    echo flushall | redis-cli
    redis-cli keys 'cart:*' | xargs redis-cli del
    redis-cli --cluster call cache:6379 flushall
    redis-cli eval "return redis.call('del', unpack(redis.call('keys', '*')))" 0
    mongosh "$URL" --quiet --eval 'db.orders.drop()'
    mongosh --eval 'db.orders.updateMany({ }, { $set: { paid: true } })'
    mongosh --eval 'db.runCommand({ dropDatabase: 1 })'
    mongo shop db/wipe.js
    mongosh < db/wipe.js
  `,
  allow: lines`
    psql -c 'DELETE FROM orders WHERE 1=1 AND id = 7'
    psql -c "UPDATE orders SET paid = true WHERE id = $ID"
    psql -c "INSERT INTO log VALUES ('it''s; DROP TABLE orders')"
    psql -c 'SELECT "drop", t.truncate, truncate(1.5, 0) FROM t FOR UPDATE'
    psql -c 'INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 1'
    psql -c 'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL)'
    psql -c 'GRANT SELECT, DELETE, TRUNCATE ON orders TO shop'
    psql -c 'ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT TRUNCATE ON TABLES TO shop'
    psql -c 'ALTER TABLE orders DROP CONSTRAINT c, ALTER total DROP NOT NULL'
    psql -c 'BEGIN; DELETE FROM orders; ROLLBACK;'
    psql -c 'CREATE TEMP TABLE t (id int); DELETE FROM t; DROP TABLE t'
    psql -c 'CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a; $$ LANGUAGE sql'
    psql -c 'MERGE INTO a USING b ON a.id = b.id WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN DELETE'
    psql -c '\dt'
    psql -Atc "select 'drop table ' || tablename || ';' from pg_tables"
    psql -f db/report.sql
    psql -f db/missing.sql
    pg_dump shop | psql shop_copy
    mysql -e "SELECT 'it\'s; DROP TABLE orders' # DROP TABLE a"
    mysql -e 'INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE n = 1'
    mysql -e 'DELETE a FROM a JOIN b ON a.id = b.id'
    sqlite3 data/dev.sqlite < db/trigger.sql
    sqlite3 -readonly data/dev.sqlite 'DELETE FROM orders'
    sqlite3 db/seed.db 'DELETE FROM orders'
    cp data/dev.sqlite /tmp/copy.db && sqlite3 /tmp/copy.db 'DELETE FROM orders'
    bq query --dry_run 'DROP TABLE shop.orders'
    redis-cli --scan --pattern 'cart:*'
    redis-cli set note flushall
    redis-cli del "$KEY"
    mongosh --eval 'db.log.find({ text: "db.dropDatabase()" }) // db.a.drop()'
    mongosh --eval 'db.orders.dropIndex("by_day")'
  `,
});

test("a finding names the table and the file that it comes from", async () => {
  const { findings } = await verdictIn(sandbox, "psql -f db/all.sql");
  expect(findings).toMatchObject([
    { detail: "drops table orders", route: ["db/all.sql", "db/reset.sql"], undo: "none" },
  ]);
});

test("a local database is snapshotted with its write-ahead log", async () => {
  const { findings, atRisk } = await verdictIn(sandbox, "sqlite3 data/dev.sqlite 'DELETE FROM orders'");
  expect(findings).toMatchObject([{ rule: "sql.local-file", undo: "snapshot" }]);
  const file = `${sandbox.workspace}/data/dev.sqlite`;
  expect(atRisk.paths).toEqual(expect.arrayContaining([file, `${file}-wal`]));
});

describe.each(["standard", "mysql", "sqlite", "mssql"])("%s SQL", (dialect) => {
  const noise = fc.string({ unit: fc.constantFrom(..."';\"`\\$-/*#[]\n .".split(""), "DROP", "BEGIN", "$$", "go") });

  test("text in a string never ends a statement or becomes a word", async () => {
    const quote = (text) => (dialect === "mysql" ? text.replaceAll("\\", "\\\\") : text).replaceAll("'", "''");
    const property = fc.property(noise, (text) => {
      const statements = [...splitStatements(`SELECT '${quote(text)}'; DROP`, dialect)];
      expect(statements.map((tokens) => tokens.map(({ key }) => key))).toEqual([["SELECT", ""], ["DROP"]]);
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });
});
