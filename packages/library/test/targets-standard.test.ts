import { join } from "node:path";
import { Roots } from "@dowse/sources";
import { locateImport } from "@dowse/targets";
import { makeProgram, makeTree, missingProgram, zip } from "@dowse/testkit";
import { expect, test } from "vitest";
import { open, pathsIn } from "./made-up-packages.ts";

const sysroot = makeTree({
  "lib/rustlib/src/rust/library/std/src/lib.rs": "pub mod io;\npub mod inline { pub struct Peel; }",
  "lib/rustlib/src/rust/library/std/src/io/mod.rs": "pub fn copy() {}",
  "lib/rustlib/src/rust/library/core/src/mem.rs": "pub const fn take<T: [const] Default>() {}",
  "lib/rustlib/src/rust/library/unwind/src/lib.rs": "",
});
const rustc = (root) =>
  makeProgram(
    "rustc",
    `console.log(process.argv[2] === "--version" ? "rustc 1.0.0 (0)" : ${JSON.stringify(root)})`,
  );
const env = {
  DOWSE_RUSTC_PATH: rustc(sysroot),
  JAVA_HOME: makeTree({
    release: 'JAVA_VERSION="21.0.1"\n',
    "lib/src.zip": zip({ "java.base/java/util/List.java": "", "java.base/java/io/File.java": "" }),
  }),
  CARGO_HOME: makeTree({
    "registry/src/index/kiwi-core-1.0.0/.cargo-ok": "",
    "registry/src/index/kiwi-core-1.0.0/src/peel.rs": "",
  }),
  GOMODCACHE: makeTree({ "example.com/kiwi@v1.0.0/peel/peel.go": "" }),
  GRADLE_USER_HOME: makeTree({
    "caches/modules-2/files-2.1/a/b/1/0/b-1-sources.jar": zip({ "org/kiwi/Peel.java": "" }),
  }),
};
const python = makeTree({
  "lib/python3.12/os.py": "",
  "lib/python3.12/json/__init__.py": "",
  "lib/python3.12/json/tool.py": "",
});
const root = makeTree({
  "node_modules/@types/node/package.json": '{"version":"20.1.0"}',
  "node_modules/@types/node/fs.d.ts": "",
  "node_modules/@types/node/fs/promises.d.ts": "",
  "node_modules/@types/node/os.d.ts": "",
  "node_modules/kiwi/package.json": '{"name":"kiwi","version":"1.0.0","main":"main.js","types":"main.d.ts"}',
  "node_modules/kiwi/main.js": "",
  "node_modules/kiwi/main.d.ts": "",
  "web/package.json": '{"dependencies":{"kiwi":"2"}}',
  "web/node_modules/kiwi/package.json":
    '{"name":"kiwi","version":"2.0.0","exports":{"./peel":"./lib/peel.js"}}',
  "web/node_modules/kiwi/lib/peel.js": "",
  ".venv/pyvenv.cfg": `home = ${join(python, "bin")}\nversion_info = 3.12.1\n`,
  ".venv/lib/python3.12/site-packages/PyKiwi-1.0.dist-info/RECORD": "kiwi/__init__.py,,\nkiwi/peel.py,,\n",
  ".venv/lib/python3.12/site-packages/kiwi/__init__.py": "",
  ".venv/lib/python3.12/site-packages/kiwi/peel.py": "",
  "Cargo.toml": 'dependencies.kiwi-core = "=1.0.0"',
  "go.mod": "module app\nrequire example.com/kiwi v1.0.0\n",
  "build.gradle": "dependencies { api 'a:b:1' }",
});

test.each([
  ["node:fs", "@types/node@20.1.0", ["fs.d.ts", "fs/promises.d.ts"]],
  ["python:json", "Python 3.12.1", ["json/__init__.py", "json/tool.py"]],
  ["pypi:os", "Python 3.12.1", ["os.py"]],
  ["rust:std", "rustc 1.0.0", ["core/src/mem.rs", "std/src/io/mod.rs", "std/src/lib.rs"]],
  ["java:java.util", "JDK 21.0.1", ["java/util/List.java"]],
])("%s is read from the toolchain", async (target, origin, paths) => {
  const { files, targetOrigin } = await open(root, env, { offline: true }).listFiles({ target });
  expect([targetOrigin, files.map(({ path }) => path)]).toEqual([origin, paths]);
});

test.skipIf(missingProgram("go", ["version"]))("Go's is read from GOROOT", async () => {
  const { items } = await open(root).read({ target: "go:container/ring", locators: ["#Ring.Next"] });
  expect(items).toMatchObject([{ path: "ring.go" }]);
});

test("a Rust name is followed through a module that is imported, or that has no file", async () => {
  const code = "use std::io;\nuse std::inline::Peel;\nfn f(p: Peel) { io::copy(); }";
  const dowse = open(makeTree({ "Cargo.toml": "", "src/main.rs": code }), env);
  const { items } = await dowse.read({ locators: ["src/main.rs:3#copy", "src/main.rs:3#Peel"] });
  expect(items.map(({ id }) => id)).toEqual(["std/src/io/mod.rs#copy", "std/src/lib.rs#inline.Peel"]);
});

test("a Rust name is followed into a crate that the standard library renames", async () => {
  const library = makeTree({
    "std/src/lib.rs":
      "extern crate alloc as alloc_crate;\npub use alloc_crate::fmt;\npub mod alloc;\npub mod sync;",
    "std/src/sync/mod.rs": "pub use alloc_crate::sync::Arc;",
    "alloc/Cargo.toml": '[package]\nname = "alloc"',
    "alloc/src/lib.rs": "pub mod fmt;\npub mod sync;",
    "alloc/src/sync.rs": "pub struct Arc;",
    "alloc/src/fmt.rs": "pub use core::fmt::Display;",
    "core/Cargo.toml": '[package]\nname = "core"',
    "core/src/lib.rs": "pub mod fmt;",
    "core/src/fmt/mod.rs": "pub trait Display {}",
  });
  const code = "use std::{fmt, sync::Arc};\nfn f(a: Arc, d: &dyn fmt::Display) {}";
  const dowse = open(makeTree({ "Cargo.toml": "", "src/main.rs": code }), { ...env, RUST_SRC_PATH: library });
  const { items } = await dowse.read({ locators: ["src/main.rs:2#Arc", "src/main.rs:2#Display"] });
  expect(items.map(({ id }) => id)).toEqual(["alloc/src/sync.rs#Arc", "core/src/fmt/mod.rs#Display"]);
});

test("what is missing is named", async () => {
  const dowse = open(root, { ...env, DOWSE_RUSTC_PATH: rustc(makeTree()) });
  await expect(pathsIn(dowse, "rust:std")).rejects.toMatchObject({
    code: "setup",
    hint: expect.stringContaining("rust-src"),
  });
  for (const target of ["python:sys", "java:no.such", "node:nope", "python:../x", "rust:std@1"])
    await expect(pathsIn(dowse, target)).rejects.toMatchObject({ code: "bad_input" });
});

test.each([
  ["a.ts", "node:fs/promises", "node:fs fs/promises.d.ts"],
  ["a.ts", "kiwi", "npm:kiwi@1.0.0 main.d.ts"],
  ["web/a.js", "kiwi/peel", "npm:kiwi@2.0.0 lib/peel.js"],
  ["a.ts", "./kiwi", undefined],
  ["a.ts", "absent", undefined],
  ["a.py", "os.path", "python:os os.py"],
  ["a.py", "kiwi.peel", "pypi:pykiwi@1.0 kiwi/peel.py"],
  ["a.py", ".kiwi", undefined],
  ["a.rs", "std::io::Read", "rust:std std/src/io/mod.rs"],
  ["a.rs", "kiwi_core::peel::Skin", "crates:kiwi-core@1.0.0 src/peel.rs"],
  ["a.go", "example.com/kiwi/peel", "go:example.com/kiwi@v1.0.0 peel"],
  ["A.java", "java.util.List", "java:java.util java/util/List.java"],
  ["A.java", "org.kiwi.Peel.Inner", "maven:a:b@1 org/kiwi/Peel.java"],
])("in %s, the import %s leads to %s", async (file, specifier, place) => {
  const host = { env: { ...process.env, ...env }, roots: [root], cacheDir: makeTree(), dataDir: makeTree() };
  const roots = new Roots([root], { confined: true, allowSecrets: false });
  const found = await locateImport(specifier, join(root, file), {
    host,
    roots,
    signal: new AbortController().signal,
  });
  expect(found && `${found.target.name} ${found.path}`).toBe(place);
});
