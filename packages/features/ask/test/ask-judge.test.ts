import { once } from "node:events";
import { existsSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { makeTree, runCli } from "@dowse/testkit";
import { createDowse } from "@dowse/testkit/dowse";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { storeKey } from "../src/judge/auth.ts";
import { Jev } from "../src/judge/jev.ts";
import { judgeSettings } from "../src/judge/settings.ts";

const KEY = "ts-key-for-tests";
const root = makeTree({
  "retry.cfg": "retry delay\nretry delay\n",
  "other.cfg": "retry with backoff\n",
  "prod.env": "RETRY_DELAY=hunter2\n",
});
symlinkSync(join(root, "prod.env"), join(root, "retry-delay.cfg"));

const verdictOn = (source) => ({ type: "noul", noul: source.includes("backoff") ? 0.9 : 0.1 });
const fair = ({ state, questions }) => [
  200,
  {
    answers: Object.fromEntries(Object.keys(questions).map((name) => [name, verdictOn(state.sources[name])])),
  },
];
let reply = fair;
let requests = [];
const standIn = createServer(async (request, response) => {
  const body = await json(request).catch(() => undefined);
  if (!body) return;
  requests.push({ url: request.url, authorization: request.headers.authorization, body });
  const [status, answer, headers] = reply(body) ?? [];
  if (status) response.writeHead(status, headers).end(JSON.stringify(answer));
}).listen(0, "127.0.0.1");
await once(standIn, "listening");
const DOWSE_JEV_ENDPOINT = `http://127.0.0.1:${standIn.address().port}`;
afterEach(() => {
  [reply, requests] = [fair, []];
  vi.unstubAllEnvs();
});
afterAll(() => {
  standIn.closeAllConnections();
  standIn.close();
});

async function ask(env, offline = false) {
  const dowse = createDowse({ root, offline, env: { ...process.env, DOWSE_JEV_ENDPOINT, ...env } });
  return dowse.ask({ question: "retry delay" }).finally(() => dowse.close());
}

test("without a key nothing is sent", async () => {
  expect((await ask({})).passages[0].path).toBe("retry.cfg");
  expect(requests).toEqual([]);
});

test("offline, nothing is sent even with a key", async () => {
  expect(await ask({ DOWSE_JEV_API_KEY: KEY }, true)).toEqual(await ask({}));
  expect(requests).toEqual([]);
});

test("the judge reorders the answer, and sees no secret", async () => {
  const answer = await ask({ DOWSE_JEV_API_KEY: KEY });
  expect(answer).toMatchObject({ judge: "jev-latest", evidence: 0.9, warnings: [] });
  expect(answer.passages[0].path).toBe("other.cfg");
  expect(requests[0]).toMatchObject({
    url: "/v1/systemone",
    authorization: `Bearer ${KEY}`,
    body: { model: "jev-latest", state: { question: "retry delay" } },
  });
  expect(JSON.stringify(requests)).not.toMatch(/hunter2|prod\.env/);
});

test("many texts share a request, and their verdicts keep their order", async () => {
  const texts = Array.from({ length: 40 }, (_, n) => `${n % 3 ? "delay" : "backoff"} ${"word ".repeat(400)}`);
  const judge = new Jev(judgeSettings({ env: { DOWSE_JEV_ENDPOINT }, configDir: makeTree() }), KEY);
  const verdicts = await judge.rate("why?", "passage", texts, new AbortController().signal);
  expect(verdicts).toEqual(texts.map((text) => verdictOn(text).noul));
  expect(requests).toHaveLength(2);
  expect(requests[0].body.questions.s2.instructions).toContain("`sources.s2`");
});

test.each([
  ["a busy service", [429, {}, { "retry-after-ms": "1", "retry-after": "60" }]],
  ["a timeout", undefined],
])("%s is tried again", async (_, first) => {
  reply = (body) => (requests.length === 1 ? first : fair(body));
  expect((await ask({ DOWSE_JEV_API_KEY: KEY, DOWSE_JEV_TIMEOUT_MS: "1000" })).judge).toBe("jev-latest");
});

test("a service that asks for a long wait is not asked again", async () => {
  reply = () => [429, {}, { "retry-after-ms": "60000" }];
  expect((await ask({ DOWSE_JEV_API_KEY: KEY })).warnings.join()).toContain("HTTP 429");
  expect(requests).toHaveLength(1);
});

test.each([
  ["refused the key", () => [401, { error: `bad key ${KEY}` }], {}],
  ["no credit left", () => [402, {}], {}],
  ["HTTP 500", () => [500, {}], {}],
  ["HTTP 307", () => [307, {}, { location: "/elsewhere" }], {}],
  ["does not know", () => [200, { answers: { s1: { noul: 7 }, s2: { noul: 7 } } }], {}],
  ["did not answer", () => undefined, { DOWSE_JEV_TIMEOUT_MS: "50" }],
])("a judge that fails with '%s' leaves the offline answer", async (problem, failing, env) => {
  const offline = await ask({});
  reply = failing;
  const answer = await ask({ DOWSE_JEV_API_KEY: KEY, ...env });
  expect(answer).toEqual({
    ...offline,
    warnings: [expect.stringContaining(problem)],
    notices: [{ code: "fallback", message: answer.warnings[0] }],
  });
  expect(JSON.stringify(answer)).not.toContain(KEY);
  expect(requests.length).toBeLessThanOrEqual(3);
});

test("plain HTTP is for loopback only", () => {
  const settingsFor = (endpoint) => () =>
    judgeSettings({ env: { DOWSE_JEV_ENDPOINT: endpoint }, configDir: makeTree() });
  for (const endpoint of [
    "http://judge.invalid",
    "http://127.0.0.1.invalid",
    "https://me:pw@judge.invalid",
    "judge",
  ])
    expect(settingsFor(endpoint)).toThrow(/HTTPS/);
  expect(settingsFor("http://[::1]:1")).not.toThrow();
});

test("a key is stored only once the service accepts it", async () => {
  const folder = makeTree();
  vi.stubEnv("DOWSE_CONFIG_DIR", folder);
  vi.stubEnv("DOWSE_JEV_ENDPOINT", DOWSE_JEV_ENDPOINT);
  reply = () => [401, {}];
  await expect(storeKey(KEY, true)).rejects.toMatchObject({ code: "remote" });
  expect(existsSync(join(folder, "judge-key.json"))).toBe(false);
  reply = fair;
  await storeKey(KEY, true);
  expect((await ask({})).judge).toBe("jev-latest");
});

test("dowse auth stores, reports and removes a key without printing it", () => {
  const env = { DOWSE_CONFIG_DIR: makeTree(), DOWSE_JEV_ENDPOINT };
  const runs = [runCli(["auth", "--no-verify"], { env, input: `${KEY}\n` })];
  expect(statSync(join(env.DOWSE_CONFIG_DIR, "judge-key.json")).mode & 0o777).toBe(0o600);
  for (const args of [["--status", "--no-verify"], ["--remove"], ["--status"], [KEY]])
    runs.push(runCli(["auth", ...args], { env }));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 1, 2]);
  expect(JSON.stringify(runs)).not.toContain(KEY);
});
