import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { makeProgram, makeTree, missingProgram, tarball, writeFiles, zip } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { open, pathsIn, startRegistry } from "./made-up-packages.ts";

const registry = await startRegistry();
const ran = join(makeTree(), "ran");
const VERSIONS = ["1.0.0", "2.0.0"];

test.skipIf(missingProgram("pip"))(
  "pypi: a wheel is fetched, and a source release is never built",
  async () => {
    const wheels = VERSIONS.map((version) => [
      `made_up-${version}-py3-none-any.whl`,
      zip({
        "kiwi/__init__.py": version === "1.0.0" ? "def peel(): pass\n" : "",
        [`made_up-${version}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: made-up\nVersion: ${version}\n`,
        [`made_up-${version}.dist-info/WHEEL`]: "Wheel-Version: 1.0\nTag: py3-none-any\n",
      }),
    ]);
    const links = makeTree({
      ...Object.fromEntries(wheels),
      "made_up-3.0.0.tar.gz": tarball({ "made_up-3.0.0/setup.py": `open(${JSON.stringify(ran)}, "w")` }),
      "unbuilt-1.0.tar.gz": tarball({ "unbuilt-1.0/setup.py": `open(${JSON.stringify(ran)}, "w")` }),
    });
    const project = makeTree({
      "requirements.txt": "Made_Up[extra]==1.0.0 ; python_version > '3'\n",
      "app.py": "import kiwi\nkiwi.peel()\n",
    });
    const dowse = open(project, { PIP_NO_INDEX: "1", PIP_FIND_LINKS: links });
    expect(await dowse.diff({ target: "pypi:made.up" })).toMatchObject({
      target: "pypi:made-up@1.0.0..2.0.0",
      warnings: ["The latest version is 3.0.0, but it has no wheel for this machine."],
      exports: [{ name: "peel", callers: [{ path: "app.py", line: 2, confidence: "resolved" }] }],
    });
    await expect(pathsIn(dowse, "pypi:unbuilt")).rejects.toMatchObject({
      code: "bad_input",
      hint: expect.stringContaining("no wheel"),
    });
    expect(existsSync(ran)).toBe(false);
  },
);

test.skipIf(missingProgram("uv"))("pypi: uv fetches a wheel too", async () => {
  const info = "made_up-1.0.dist-info";
  const links = makeTree({
    "made_up-1.0-py3-none-any.whl": zip({
      "kiwi/__init__.py": "",
      [`${info}/METADATA`]: "Metadata-Version: 2.1\nName: made-up\nVersion: 1.0\n",
      [`${info}/WHEEL`]: "Wheel-Version: 1.0\nTag: py3-none-any\n",
      [`${info}/RECORD`]: `kiwi/__init__.py,,\n${info}/METADATA,,\n${info}/WHEEL,,\n${info}/RECORD,,\n`,
    }),
  });
  const dowse = open(makeTree(), {
    DOWSE_UV_PATH: "uv",
    UV_FIND_LINKS: links,
    UV_DEFAULT_INDEX: registry.url,
  });
  expect(await pathsIn(dowse, "pypi:made-up@1.0")).toEqual(["METADATA", "kiwi/__init__.py"]);
  await expect(pathsIn(dowse, "pypi:made-up@9")).rejects.toMatchObject({ code: "bad_input" });
});

test("pypi: an installed copy is its own files alone, as they are now", async () => {
  const site = ".venv/lib/python3.12/site-packages";
  const project = makeTree({
    [`${site}/made_up-1.0.dist-info/RECORD`]: "kiwi/__init__.py,sha256=x,1\n../../../bin/kiwi,,\n",
    [`${site}/kiwi/__init__.py`]: "a = 1\n",
    [`${site}/other.py`]: "patched",
    ".venv/bin/kiwi": "patched",
  });
  const dowse = open(project, {}, { offline: true });
  expect(await dowse.count({ query: "patched", target: "pypi:made-up" })).toMatchObject({
    total: 0,
    target: "pypi:made-up@1.0",
  });
  writeFiles(project, {
    [`${site}/kiwi/__init__.py`]: "patched = 1\n",
    [`${site}/kiwi/added.py`]: "patched",
  });
  expect((await dowse.count({ query: "patched", target: "pypi:made-up" })).total).toBe(2);
});

test.skipIf(missingProgram("cargo"))(
  "crates: a crate is fetched unbuilt, even if yanked, and then read from Cargo's cache",
  async () => {
    const index = VERSIONS.map((vers) => {
      const crate = tarball({
        [`kiwi-${vers}/Cargo.toml`]: `[package]\nname = "kiwi"\nversion = "${vers}"\n`,
        [`kiwi-${vers}/build.rs`]: `fn main() { std::fs::write(${JSON.stringify(ran)}, "").unwrap(); }`,
        [`kiwi-${vers}/src/lib.rs`]: vers === "1.0.0" ? "pub fn peel() {}\n" : "",
      });
      registry.replies.set(`/crates/kiwi/${vers}/download`, crate);
      return JSON.stringify({
        name: "kiwi",
        vers,
        deps: [],
        yanked: vers === "1.0.0",
        features: {},
        cksum: createHash("sha256").update(crate).digest("hex"),
      });
    });
    registry.replies.set("/index/config.json", JSON.stringify({ dl: `${registry.url}/crates` }));
    registry.replies.set("/index/ki/wi/kiwi", index.join("\n"));
    const CARGO_HOME = makeTree({
      "config.toml": `source.crates-io.replace-with = "local"\nsource.local.registry = "sparse+${registry.url}/index/"\n`,
    });
    const project = makeTree({
      "Cargo.lock":
        '[[package]]\nname = "kiwi"\nversion = "1.0.0"\nsource = "registry+https://github.com/rust-lang/crates.io-index"\n',
      ".cargo/config.toml": "not even TOML",
      "src/main.rs": "fn main() {\n  kiwi::peel();\n}\n",
    });
    const dowse = open(project, { CARGO_HOME });
    expect(await dowse.diff({ target: "crates:kiwi" })).toMatchObject({
      target: "crates:kiwi@1.0.0..2.0.0",
      exports: [{ name: "peel", callers: [{ path: "src/main.rs", line: 2 }] }],
    });
    expect((await dowse.listFiles({ target: "crates:kiwi" })).targetOrigin).toBe("installed");
    await expect(pathsIn(dowse, "crates:kiwi@9.0.0")).rejects.toMatchObject({ code: "bad_input" });
    expect(existsSync(ran)).toBe(false);
  },
);

test.skipIf(missingProgram("go", ["version"]))(
  "go: a module is fetched with the local toolchain, and then read from Go's cache",
  async () => {
    const [name, at] = ["example.invalid/Kiwi", "/example.invalid/!kiwi/@v"];
    registry.replies.set(`${at}/list`, "v1.0.0\nv1.1.0\n");
    for (const version of ["v1.0.0", "v1.1.0"]) {
      const mod = `module ${name}\n`;
      const code = `package Kiwi\n${version === "v1.0.0" ? "func Peel() {}\nfunc inner() {}\n" : ""}`;
      registry.replies.set(`${at}/${version}.info`, JSON.stringify({ Version: version }));
      registry.replies.set(`${at}/${version}.mod`, mod);
      registry.replies.set(
        `${at}/${version}.zip`,
        zip({ [`${name}@${version}/go.mod`]: mod, [`${name}@${version}/kiwi.go`]: code }),
      );
    }
    const project = makeTree({
      "go.mod": `module app\ngo 1.999\nrequire (\n\t${name} v1.0.0 // indirect\n)\n`,
      "main.go": `package main\nimport "${name}"\nfunc main() { Kiwi.Peel() }\n`,
    });
    const dowse = open(project, {
      GOPROXY: registry.url,
      GOSUMDB: "off",
      GOMODCACHE: makeTree(),
      GOFLAGS: "-modcacherw",
    });
    expect(await dowse.diff({ target: `go:${name}` })).toMatchObject({
      target: `go:${name}@v1.0.0..v1.1.0`,
      exports: [{ name: "Peel", callers: [{ path: "main.go", line: 3, confidence: "resolved" }] }],
    });
    expect((await dowse.listFiles({ target: `go:${name}` })).targetOrigin).toBe("installed");
    await expect(pathsIn(dowse, `go:${name}@v1.9.0`)).rejects.toMatchObject({ code: "bad_input" });
  },
);

// `.ci/run` puts the plug-in in the user's repository, which stands in for Maven Central here.
const plugins = join(homedir(), ".m2/repository");
const lacksPlugin =
  !process.env.DOWSE_TEST_NO_SKIP &&
  !existsSync(join(plugins, "org/apache/maven/plugins/maven-dependency-plugin/3.6.1"));

test.skipIf(lacksPlugin || missingProgram("mvn"))(
  "maven: a source jar is fetched at the POM's version",
  async () => {
    const repository = makeTree({
      "made/up/kiwi/1.0/kiwi-1.0.pom":
        "<project><modelVersion>4.0.0</modelVersion><groupId>made.up</groupId><artifactId>kiwi</artifactId><version>1.0</version></project>",
      "made/up/kiwi/1.0/kiwi-1.0-sources.jar": zip({
        "made/up/Kiwi.java": "package made.up;\npublic class Kiwi {}\n",
      }),
    });
    const home = makeTree({
      ".m2/settings.xml": `<settings>
      <mirrors><mirror><id>plugins</id><mirrorOf>*,!made-up</mirrorOf><url>${pathToFileURL(plugins)}</url></mirror></mirrors>
      <profiles><profile><id>test</id><repositories><repository><id>made-up</id><url>${pathToFileURL(repository)}</url></repository></repositories></profile></profiles>
      <activeProfiles><activeProfile>test</activeProfile></activeProfiles></settings>`,
    });
    const project = makeTree({
      "pom.xml": `<project><properties><kiwi>1.0</kiwi></properties><dependencies><dependency><groupId>made.up</groupId><artifactId>kiwi</artifactId><version>\${kiwi}</version></dependency></dependencies></project>`,
      ".mvn/maven.config": "--no-such-option",
    });
    const dowse = open(project, { MAVEN_OPTS: `-Duser.home=${home} -XX:TieredStopAtLevel=1` });
    expect(await dowse.read({ locators: ["#Kiwi"], target: "maven:made.up:kiwi" })).toMatchObject({
      target: "maven:made.up:kiwi@1.0",
      items: [{ path: "made/up/Kiwi.java" }],
    });
    await expect(pathsIn(dowse, "maven:made.up:kiwi@9")).rejects.toMatchObject({ code: "bad_input" });
  },
);

test("maven: a snapshot that was built again is fetched again", async () => {
  const built = makeTree();
  const build = (text) => writeFiles(built, { "kiwi-1-SNAPSHOT-sources.jar": zip({ "Kiwi.java": text }) });
  const dowse = open(makeTree(), {
    DOWSE_MVN_PATH: makeProgram(
      "mvn",
      `require("fs").cpSync(${JSON.stringify(built)}, ".", { recursive: true })`,
    ),
  });
  const count = async () =>
    (await dowse.count({ query: "ripe", target: "maven:made.up:kiwi@1-SNAPSHOT" })).total;
  build("green");
  expect(await count()).toBe(0);
  build("ripe");
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 6 * 60_000);
  onTestFinished(() => vi.restoreAllMocks());
  expect(await count()).toBe(1);
});
