import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileFacts } from "@dowse/engine";
import { makeTree } from "@dowse/testkit";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { decodeRest, decodeSymbols, encodeFacts } from "../src/facts/codec.ts";
import { mayHold, probeFor, sketchOf } from "../src/facts/sketch.ts";
import { FactStore } from "../src/facts/store.ts";

afterEach(() => vi.useRealTimers());

const text = fc.string({ unit: "binary", maxLength: 8 });

test("facts come back from their blobs as they went in", () => {
  const symbol = fc.record(
    {
      name: text,
      kind: text,
      line: fc.nat(),
      endLine: fc.nat(),
      nameLine: fc.nat(),
      nameColumn: fc.nat(),
      signature: text,
      container: text,
      parent: fc.nat(),
      exported: fc.boolean(),
      supertypes: fc.array(text),
    },
    { requiredKeys: ["name", "kind", "line", "endLine", "nameLine", "nameColumn", "signature"] },
  );
  const named = symbol.map((one) => ({ ...one, signature: `${one.signature}${one.name}()` }));
  const facts = fc.record({
    symbols: fc.array(fc.oneof(symbol, named)),
    heuristic: fc.boolean(),
    namespace: text,
  });
  fc.assert(
    fc.property(facts, (given) => {
      const { symbols, rest } = encodeFacts(given, "kiwi");
      expect({
        ...decodeSymbols(symbols, "kiwi"),
        ...decodeRest(rest, "kiwi"),
      }).toEqual(given);
      expect(() => decodeSymbols(symbols, "pear")).toThrow();
    }),
  );
});

test("a sketch never denies a name that it holds, or a part of one, in any case", () => {
  const name = fc.string({ unit: fc.constantFrom(..."aBc_9éÉΣσςİ😀"), maxLength: 9 });
  fc.assert(
    fc.property(fc.array(name, { minLength: 1 }), fc.nat(9), fc.nat(9), (names, from, length) => {
      const sketch = sketchOf(names);
      for (const one of names) {
        expect(mayHold(sketch, probeFor(one, true))).toBe(true);
        expect(mayHold(sketch, probeFor(one.toLowerCase(), true))).toBe(true);
        const part = [...one].slice(from, from + length).join("");
        expect(mayHold(sketch, probeFor(part, false))).toBe(true);
      }
    }),
    { numRuns: 500 },
  );
  expect(mayHold(sketchOf(["kfree", "krealloc"]), probeFor("kmalloc", true))).toBe(false);
});

function factsNamed(name: string, doc = ""): FileFacts {
  const symbol = {
    name,
    kind: "function",
    line: 1,
    endLine: 1,
    nameLine: 1,
    nameColumn: 1,
    signature: name,
    doc,
  };
  return { symbols: [symbol], heuristic: false };
}

function put(store: FactStore, key: string, doc?: string): void {
  store.begin();
  store.add({ key, language: "c", engine: "test", setup: "" }, factsNamed(key, doc), false);
  store.commit();
}

function nameIn(path: string, key: string): string | undefined {
  const store = new FactStore(path);
  store.begin();
  const entry = store.entryOf(key);
  const name = entry && store.facts(entry)?.symbols[0]?.name;
  store.close();
  return name;
}

test("past its cap, the store drops what was used longest ago", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const path = join(makeTree(), "facts.db");
  const store = new FactStore(path, 400_000);
  for (let index = 0; index < 60; index++) {
    vi.advanceTimersByTime(3_600_000);
    put(store, `file${index}`, randomBytes(20_000).toString("base64"));
    store.entryOf("file0");
  }
  store.close();
  expect(statSync(path).size).toBeLessThan(450_000);
  expect(["file0", "file1", "file59"].map((key) => nameIn(path, key))).toEqual([
    "file0",
    undefined,
    "file59",
  ]);
});

test("a changed byte anywhere gives the right facts or none", () => {
  const path = join(makeTree(), "facts.db");
  const store = new FactStore(path);
  put(store, "kiwi");
  store.close();
  const whole = readFileSync(path);
  expect(whole.includes("kiwi")).toBe(true);
  const filled = [...whole.keys()].filter((at) => whole[at] !== 0);
  for (const at of filled.filter((_, index) => index % 11 === 0)) {
    writeFileSync(`${path}${at}`, whole.with(at, (whole[at] as number) ^ 0x55));
    expect(["kiwi", undefined]).toContain(nameIn(`${path}${at}`, "kiwi"));
  }
});

test("a database that another process has locked is read, and left as it is", async () => {
  const path = join(makeTree(), "facts.db");
  const store = new FactStore(path);
  put(store, "kiwi");
  const { ino } = statSync(path);
  const script = `globalThis.held = new (require("@photostructure/sqlite").DatabaseSync)(process.argv[1]);
    held.exec("BEGIN IMMEDIATE"); console.log("locked"); process.stdin.resume();`;
  const holder = spawn(process.execPath, ["-e", script, path], { cwd: import.meta.dirname });
  await once(holder.stdout, "data");
  put(store, "pear");
  expect(nameIn(path, "kiwi")).toBe("kiwi");
  holder.stdin.end();
  await once(holder, "exit");
  put(store, "plum");
  store.close();
  expect([statSync(path).ino, nameIn(path, "kiwi"), nameIn(path, "plum")]).toEqual([ino, "kiwi", "plum"]);
});
