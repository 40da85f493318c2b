import { createServer } from "node:http";
import { type Entries, makeTree, tarball } from "@dowse/testkit";
import { open as openWorkspace, operations } from "@dowse/testkit/dowse";
import { afterAll } from "vitest";

/** A registry on loopback. A reply may be a function, to delay it or to break the connection. */
export async function startRegistry() {
  const replies = new Map();
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url);
    requests.push(path);
    const reply = replies.get(path);
    const body = typeof reply === "function" ? await reply(request) : reply;
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const publishToNpm = (name: string, versions: Record<string, Entries>): void => {
    const manifests = Object.entries(versions).map(([version, entries]) => {
      const path = `/${name}/-/${version}.tgz`;
      const files = Object.entries({ "package.json": JSON.stringify({ name, version }), ...entries });
      replies.set(
        path,
        tarball(Object.fromEntries(files.map(([file, entry]) => [`package/${file}`, entry]))),
      );
      return [version, { name, version, dist: { tarball: url + path } }];
    });
    const packument = {
      name,
      "dist-tags": { latest: manifests.at(-1)[0] },
      versions: Object.fromEntries(manifests),
    };
    replies.set(`/${name}`, JSON.stringify(packument));
  };
  const npmSettings = () => ({
    npm_config_registry: url,
    npm_config_cache: makeTree(),
    NO_PROXY: "127.0.0.1",
  });
  return { url, replies, requests, publishToNpm, npmSettings };
}

/** The operations on `root` as methods, with a cache of their own unless `env` names one. */
export function open(root: string, env = {}, options = {}) {
  const { json, close } = openWorkspace(root, { env: { DOWSE_CACHE_DIR: makeTree(), ...env }, ...options });
  const methods = Object.keys(operations).map((name) => [name, (...given) => json(name, ...given)]);
  return { ...Object.fromEntries(methods), close };
}

export async function pathsIn(dowse, target: string): Promise<string[]> {
  return (await dowse.listFiles({ target })).files.map(({ path }) => path);
}
