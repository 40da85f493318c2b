import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DOWSE_BIN, makeTree, runCli } from "@dowse/testkit";
import { expect, test } from "vitest";

const INK_OR_REACT = /react\.transitional\.element|ink-box/;
const SCHEMAS = /ZodString/;
const SET_UP_CODE = /mcp_config\.json|--noconfirm/;

/** The text of every file of ours that the command, or a child of it, loaded. */
function loadedBy(words) {
  const NODE_V8_COVERAGE = makeTree();
  const { status } = runCli(words, {
    cwd: makeTree({ "a.txt": "kiwi" }),
    env: { NODE_V8_COVERAGE, HOME: makeTree() },
  });
  expect(status).toBe(0);
  const urls = readdirSync(NODE_V8_COVERAGE)
    .flatMap((name) => JSON.parse(readFileSync(join(NODE_V8_COVERAGE, name), "utf8")).result)
    .map(({ url }) => url)
    .filter((url) => url.startsWith("file:") && url.includes("/dist/"));
  expect(urls.length).toBeGreaterThan(1);
  return urls.map((url) => readFileSync(new URL(url), "utf8")).join("\n");
}

test("a parser process loads no schema library", () => {
  const dist = dirname(DOWSE_BIN);
  const names = new Set(readdirSync(dist).filter((name) => /^(parser\.js|jobs-.*\.js)$/.test(name)));
  const texts = [];
  for (const name of names) {
    texts.push(readFileSync(join(dist, name), "utf8"));
    for (const [, next] of texts.at(-1).matchAll(/^import .*"\.\/(.*)";$/gm)) names.add(next);
  }
  expect(texts.length).toBeGreaterThan(2);
  expect(texts.some((text) => SCHEMAS.test(text))).toBe(false);
});

test("the markers are in the build", () => {
  const dist = dirname(DOWSE_BIN);
  const built = readdirSync(dist)
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(join(dist, name), "utf8"));
  for (const marker of [INK_OR_REACT, SCHEMAS, SET_UP_CODE])
    expect(built.some((text) => marker.test(text))).toBe(true);
});

test.each(["search kiwi", "mcp", "--help"])("`dowse %s` loads neither Ink, React nor set-up code", (line) => {
  const loaded = loadedBy(line.split(" "));
  expect([INK_OR_REACT.test(loaded), SET_UP_CODE.test(loaded)]).toEqual([false, false]);
});

test.each(["engines list", "doctor", "setup cursor --yes", "completions bash"])(
  "`dowse %s` loads neither Ink nor React",
  (line) => {
    expect(INK_OR_REACT.test(loadedBy(line.split(" ")))).toBe(false);
  },
);
