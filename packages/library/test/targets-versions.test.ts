// The lockfiles under fixtures/projects were written by each package manager, for the manifests beside them.
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { git, makeProgram, makeRepository, makeTree, savedForms, writeFiles, zip } from "@dowse/testkit";
import { describe, expect, test } from "vitest";
import { open, pathsIn, startRegistry } from "./made-up-packages.ts";

const registry = await startRegistry();
const COMMIT = "d390ce70dee38b746f06c12b88c9c70f730a81ed";
const FROM_GIT = `https://git.example.com/acme/from-git.git#${COMMIT}`;
const NOTHING_INSTALLED = {
  HOME: makeTree(),
  CARGO_HOME: makeTree(),
  GOMODCACHE: makeTree(),
  VIRTUAL_ENV: "",
  CONDA_PREFIX: "",
};

function project(files, fixture) {
  const root = makeTree({ ".git/HEAD": "" });
  if (fixture)
    cpSync(fileURLToPath(new URL(`fixtures/projects/${fixture}`, import.meta.url)), root, {
      recursive: true,
    });
  writeFiles(root, files);
  return root;
}

/** What a target means in a folder: what was read, what would be fetched, or where a private package comes from. */
function meaning(folder, target, env = {}) {
  return open(folder, { ...NOTHING_INSTALLED, ...env }, { offline: true })
    .listFiles({ target })
    .then(
      ({ target, targetOrigin }) => `${target} (${targetOrigin})`,
      ({ message }) =>
        message
          .replace(/ is not in the cache.*|, not from the public.*/, "")
          .replace(/ was not fetched.* from /, " at "),
    );
}

async function expectMeanings(folder, expected, env) {
  const found = {};
  for (const target of Object.keys(expected)) found[target] = await meaning(folder, target, env);
  expect(found).toEqual(expected);
}

const hintFor = (folder, target) =>
  open(folder, NOTHING_INSTALLED, { offline: true })
    .listFiles({ target })
    .catch(({ hint }) => hint);

describe("lockfiles", () => {
  test.each(["npm", "pnpm", "yarn-1", "yarn-4", "bun"])("%s", async (fixture) => {
    const root = project({}, fixture);
    await expectMeanings(root, {
      "npm:cookie": "npm:cookie@1.0.2",
      "npm:ms": "npm:ms@2.0.0",
      "npm:odd": "npm:is-number@6.0.0",
      "npm:is-number": "npm:is-number@6.0.0",
      "npm:odd@7.0.0": "npm:is-number@7.0.0",
      "npm:core": expect.stringMatching(/^npm:core(@0.1.0)? \(the folder packages\/core\)$/),
      "npm:core@2.0.0": "npm:core@2.0.0 at the folder packages/core",
      "npm:from-path": expect.stringMatching(/^npm:from-path(@0.2.0)? \(the folder libs\/from-path\)$/),
      "npm:from-git": FROM_GIT,
      "npm:from-git@latest": "npm:from-git@latest at https://git.example.com/acme/from-git.git",
      "npm:@acme/secret": expect.stringMatching(/^npm:@acme\/secret@1.0.0 at https:\/\/packages.example.com/),
      "npm:@acme/other": expect.stringMatching(/^npm:@acme\/other at https:\/\/packages.example.com/),
    });
    expect(await meaning(join(root, "packages/a"), "npm:cookie")).toBe("npm:cookie@0.5.0");
    expect(await hintFor(root, "npm:cookie")).toContain("The project also uses 0.5.0 (packages/a).");
  });

  test("with no version at the top, the one that most members use wins", async () => {
    const using = (ms) => JSON.stringify({ dependencies: { ms } });
    const root = project({
      "docs/package.json": using("1.0.0"),
      "server/package.json": using("2.0.0"),
      "web/package.json": using("2.0.0"),
    });
    expect(await meaning(root, "npm:ms")).toBe("npm:ms@2.0.0");
    expect(await meaning(join(root, "docs"), "npm:ms")).toBe("npm:ms@1.0.0");
  });

  test("ranges outvote neither a private source nor an installed copy", async () => {
    const asking = JSON.stringify({ peerDependencies: { acme: "*" } });
    const peers = { "a/package.json": asking, "b/package.json": asking };
    const using = (acme) => JSON.stringify({ dependencies: { acme } });
    const fromArchive = project({
      ...peers,
      "z/package.json": using("https://npm.acme.test/acme-1.0.0.tgz"),
    });
    expect(await meaning(fromArchive, "npm:acme")).toMatch(/ at https:\/\/npm\.acme\.test/);
    const installed = project({
      ...peers,
      "z/package.json": using("1.0.0"),
      "z/node_modules/acme/package.json": '{"name":"acme","version":"1.0.0"}',
    });
    expect(await meaning(installed, "npm:acme")).toBe("npm:acme@1.0.0 (installed)");
  });

  test("uv", async () => {
    const root = project({ ".python-version": "3.10\n" }, "uv");
    await expectMeanings(root, {
      "pypi:six": "pypi:six@1.15.0",
      "pypi:mdurl": "pypi:mdurl@0.1.1",
      "pypi:core": "pypi:core@0.1.0 (the folder packages/core)",
      "pypi:from-git": FROM_GIT,
      "pypi:secret": "pypi:secret@1.0.0 at https://packages.example.com/simple",
    });
    expect(await hintFor(root, "pypi:six")).toContain("1.16.0 (. if python_full_version >= '3.11')");
    writeFiles(root, { ".python-version": "3.11\n" });
    expect(await meaning(root, "pypi:six")).toBe("pypi:six@1.16.0");
  });

  test("Poetry, with its lockfile and without", async () => {
    const root = project({}, "poetry");
    await expectMeanings(root, {
      "pypi:six": "pypi:six@1.15.0",
      "pypi:core": "pypi:core@0.1.0 (the folder libs/core)",
      "pypi:from-git": FROM_GIT,
      "pypi:secret": "pypi:secret@1.0.0 at https://packages.example.com/simple",
    });
    writeFiles(root, { "poetry.lock": "" });
    await expectMeanings(root, {
      "pypi:six": "pypi:six@>=1.15,<1.16",
      "pypi:mdurl": "pypi:mdurl@0.1.1",
      "pypi:core": "pypi:core (the folder libs/core)",
      "pypi:secret": "pypi:secret@>=1.0,<2 at https://packages.example.com/simple",
    });
  });

  test("Cargo", async () => {
    const root = project({}, "cargo");
    await expectMeanings(root, {
      "crates:itoa": "crates:itoa@1.0.11",
      "crates:digits": "crates:itoa@0.4.8",
      "crates:cfg_if": "crates:cfg-if@1.0.0",
      "crates:shop_core": "crates:shop-core@0.1.0 (the folder crates/core)",
      "crates:from-git": FROM_GIT,
      "crates:secret": "crates:secret@1.0.0 at https://packages.example.com/index/",
    });
    expect(await meaning(join(root, "crates/core"), "crates:itoa")).toBe("crates:itoa@0.4.8");
  });

  test("Go", async () => {
    const root = project({}, "go");
    await expectMeanings(root, {
      "go:github.com/google/uuid": "go:github.com/google/uuid@v1.6.0",
      "go:github.com/pkg/errors": "go:github.com/pkg/errors@v0.9.0",
      "go:example.com/old": "go:github.com/google/go-cmp@v0.6.0",
      "go:example.com/shop/lib": "go:example.com/shop/lib (the folder lib)",
      "go:example.com/shop/tools": "go:example.com/shop/tools (the folder tools)",
    });
    const inWorker = (env) => meaning(join(root, "worker"), "go:github.com/google/uuid", env);
    expect(await inWorker()).toBe("go:github.com/google/uuid@v1.6.0");
    expect(await inWorker({ GOWORK: "off" })).toBe("go:github.com/google/uuid@v1.3.0");
  });

  test("Gradle", async () => {
    await expectMeanings(project({}, "gradle"), {
      "maven:com.google.code.gson:gson": "maven:com.google.code.gson:gson@2.10.1",
      "maven:org.slf4j:slf4j-api": "maven:org.slf4j:slf4j-api@1.7.36",
      "maven:commons-codec:commons-codec": "maven:commons-codec:commons-codec@1.15",
      "maven:org.apache.commons:commons-lang3": "maven:org.apache.commons:commons-lang3@3.12.0",
    });
    const unlocked = project({ "lib/gradle.lockfile": "" }, "gradle");
    expect(await meaning(unlocked, "maven:commons-io:commons-io")).toBe("maven:commons-io:commons-io@2.11.0");
  });
});

const dependency = (artifact, version = "") =>
  `<dependency><groupId>a</groupId><artifactId>${artifact}</artifactId>${version && `<version>${version}</version>`}</dependency>`;
const pom = (artifact, body) =>
  `<project><groupId>a</groupId><artifactId>${artifact}</artifactId><version>7</version>${body}</project>`;
const PARENT = "<parent><groupId>a</groupId><artifactId>top</artifactId><version>7</version></parent>";

test.each([
  [
    "pnpm's two documents",
    {
      "package.json": '{"dependencies":{"cookie":"^0.5.0"}}',
      "pnpm-lock.yaml":
        "---\nimporters:\n  .:\n    configDependencies: {}\n---\nimporters:\n  .:\n    dependencies:\n      cookie:\n        version: 0.5.0\npackages:\n  cookie@0.5.0: {}\n  cookie@1.0.2: {}\n",
    },
    "npm:cookie@0.5.0",
  ],
  [
    "a manifest below the root",
    { "web/package.json": '{"dependencies":{"cookie":"0.5.0"}}' },
    "npm:cookie@0.5.0",
  ],
  [
    "a catalog",
    {
      "pnpm-workspace.yaml": "catalog:\n  cookie: 0.5.0\n",
      "web/package.json": '{"dependencies":{"cookie":"catalog:"}}',
    },
    "npm:cookie@0.5.0",
  ],
  [
    "a test's input, which is no member",
    { "fixtures/package.json": '{"name":"cookie"}', "package.json": '{"dependencies":{"cookie":"0.5.0"}}' },
    "npm:cookie@0.5.0",
  ],
  [
    "included requirements",
    {
      "api/requirements.txt": "-r deps/base.txt # shared\nsix\n",
      "api/deps/base.txt": "# six==1.0\nSix==1.15.0 \\\n  --hash=sha256:0\n",
    },
    "pypi:six@1.15.0",
  ],
  [
    "a plug-in's dependency",
    {
      "pom.xml": pom(
        "app",
        `<build><plugins><plugin><dependencies>${dependency("b", "1")}</dependencies></plugin></plugins></build><dependencies>${dependency("b", "1.10")}</dependencies>`,
      ),
    },
    "maven:a:b@1.10",
  ],
  [
    "a version that a parent manages",
    {
      "pom.xml": pom(
        "top",
        `<properties><v>1</v></properties><dependencyManagement><dependencies>${dependency("b", "$" + "{v}")}</dependencies></dependencyManagement>`,
      ),
      "app/pom.xml": pom(
        "app",
        `${PARENT}<properties><v>2</v></properties><dependencies>${dependency("b")}</dependencies>`,
      ),
    },
    "maven:a:b@2",
  ],
])("%s", async (_, files, pinned) => {
  expect(await meaning(project(files), pinned.replace(/@[^@]+$/, ""))).toBe(pinned);
});

const gradle = (repository, dependencies) => ({
  "build.gradle": `repositories {\n  mavenCentral()\n  ${repository}\n}\ndependencies { ${dependencies} }`,
});
const CORP_INDEX = '[[tool.uv.index]]\nurl = "https://corp.example/"\n';
const ASKS_FOR_SIX = '[project]\nname = "app"\ndependencies = ["six==1"]\n';

test.each([
  [
    "an index that is open to all",
    { "requirements.txt": "--extra-index-url https://download.pytorch.org/whl/cpu\nsix==1\n" },
    { "pypi:six": "pypi:six@1" },
  ],
  [
    "a folder of wheels",
    { "requirements.txt": "-f wheels\nsix==1\nmy-core==1\n", "wheels/my_core-1-py3-none-any.whl": "" },
    { "pypi:six": "pypi:six@1", "pypi:my-core": "pypi:my-core@1 at wheels" },
  ],
  [
    "a lockfile that says which index has what",
    {
      "pyproject.toml": ASKS_FOR_SIX + CORP_INDEX,
      "uv.lock":
        '[[package]]\nname = "six"\nversion = "1"\nsource = { registry = "https://pypi.org/simple" }\n',
    },
    { "pypi:six": "pypi:six@1" },
  ],
  [
    "an index in uv.toml",
    { "pyproject.toml": ASKS_FOR_SIX, "uv.toml": 'extra-index-url = ["https://corp.example/"]\n' },
    { "pypi:six": "pypi:six@1 at https://corp.example/" },
  ],
  [
    "the index of the workspace",
    { "api/pyproject.toml": ASKS_FOR_SIX, "pyproject.toml": `[tool.uv.workspace]\n${CORP_INDEX}` },
    { "pypi:six": "pypi:six@1 at https://corp.example/" },
  ],
  [
    "a Pipfile with no lockfile",
    {
      "api/Pipfile":
        '[[source]]\nurl = "https://pypi.org/simple"\n[[source]]\nname = "corp"\nurl = "https://corp.example/"\n[packages]\nsix = "==1"\ncore = { version = "==2", index = "corp" }\n',
    },
    { "pypi:six": "pypi:six@1", "pypi:core": "pypi:core@2 at https://corp.example/" },
  ],
  [
    "a member's lockfile, below another's virtualenv",
    {
      ".venv/lib/python3.12/site-packages/six-2.dist-info/RECORD": "",
      "api/pyproject.toml": ASKS_FOR_SIX,
      "api/poetry.lock": '[[package]]\nname = "six"\nversion = "1"\n',
    },
    { "pypi:six": "pypi:six@1" },
  ],
  [
    "setup.py",
    {
      "setup.py": `BASE: list = ["idna==2",  # not "six==9"
  'core @ git+https://corp.example/core.git@v1']
setup(name="app", keywords=["toml==9"],
  # install_requires=["toml==8"],
  install_requires=BASE + ["six[a,b]==1; os_name != 'x'"], extras_require={"toml": ["attrs>=3"]})`,
    },
    {
      "pypi:idna": "pypi:idna@2",
      "pypi:six": "pypi:six@1",
      "pypi:attrs": "pypi:attrs@>=3",
      "pypi:toml": "pypi:toml@latest",
      "pypi:core@2": "pypi:core@2 at https://corp.example/core.git",
    },
  ],
  [
    "setup.cfg",
    {
      "setup.cfg":
        "[options]\ninstall_requires =\n  six==1 # old\n\n# note\n  idna==2; os_name != 'x'\n[options.extras_require]\ntoml = attrs==3; mock==4\n[flake8]\ninstall_requires = toml==9\n",
    },
    {
      "pypi:six": "pypi:six@1",
      "pypi:idna": "pypi:idna@2",
      "pypi:mock": "pypi:mock@4",
      "pypi:toml": "pypi:toml@latest",
    },
  ],
  [
    "an installed package that only another needs",
    {
      ".venv/lib/python3.12/site-packages/core-1.dist-info/RECORD": "",
      "requirements.txt": "-i https://corp.example/\nsix==1\n",
    },
    { "pypi:core@2": "pypi:core@2 at https://corp.example/" },
  ],
  [
    "an example that is named after its dependency",
    { "examples/cookie/package.json": '{"name":"cookie","dependencies":{"cookie":"0.5.0"}}' },
    { "npm:cookie": "npm:cookie@0.5.0" },
  ],
  [
    "a well-known group beside a private repository",
    gradle("maven { url 'https://corp.example/' }", "api 'com.google.guava:guava:1'; api 'com.googlers:b:1'"),
    {
      "maven:com.google.guava:guava": "maven:com.google.guava:guava@1",
      "maven:com.googlers:b": "maven:com.googlers:b@1 at https://corp.example/",
    },
  ],
  [
    "JitPack",
    gradle('maven("https://jitpack.io")', "api 'a:b:1'; api 'com.github.me:b:1'"),
    { "maven:a:b": "maven:a:b@1", "maven:com.github.me:b": "maven:com.github.me:b@1 at https://jitpack.io" },
  ],
  [
    "a repository with a login and a filter",
    gradle(
      "maven {\n credentials { username 'me' }\n url = uri('https://corp.example/')\n content { includeGroup 'corp' }\n}",
      "api 'a:b:1'; api 'corp:b:1'",
    ),
    { "maven:a:b": "maven:a:b@1", "maven:corp:b": "maven:corp:b@1 at https://corp.example/" },
  ],
  [
    "a repository whose address is computed",
    gradle("maven { url System.getenv('REPO') }", "api 'a:b:1'"),
    { "maven:a:b": "maven:a:b@1 at a repository whose address the build computes" },
  ],
  [
    "a Gradle subproject",
    { "build.gradle": "allprojects {\n  group = 'corp'\n}\n", "core/build.gradle": "plugins { id 'java' }" },
    { "maven:corp:core": "maven:corp:core (the folder core)" },
  ],
  [
    "maps of versions and of dependencies with the same keys, and a forced version",
    {
      "build.gradle": `ext.versions = [b: '1']\next.deps = [b: "a:b:$versions.b"]\ndependencies { api 'a:c:1' }\nconfigurations.all { resolutionStrategy { force 'a:c:2' } }`,
    },
    { "maven:a:b": "maven:a:b@1", "maven:a:c": "maven:a:c@2" },
  ],
  [
    "a Maven profile that is off",
    {
      "pom.xml": pom(
        "app",
        `<dependencyManagement><dependencies>${dependency("b", "2")}</dependencies></dependencyManagement><dependencies>${dependency("b")}</dependencies><profiles><profile><dependencies>${dependency("b", "1")}</dependencies><repositories><repository><url>https://corp.example/</url></repository></repositories></profile></profiles>`,
      ),
    },
    { "maven:a:b": "maven:a:b@2 at https://corp.example/" },
  ],
])("%s", (_, files, expected) => expectMeanings(project(files), expected));

test("the name by which the project imports a package means that package, and not a stranger's", async () => {
  const site = "api/.venv/lib/python3.12/site-packages";
  const GOMODCACHE = makeTree({ "example.com/lib@v1.0.0/sub/a.go": "" });
  const root = project({
    [`${site}/pillow-11.0.dist-info/RECORD`]: "PIL/__init__.py,,\n",
    [`${site}/PIL/__init__.py`]: "",
    "go.mod": "module app\nrequire example.com/lib v1.0.0",
  });
  const meanings = {
    "pypi:PIL": "pypi:pillow@11.0 (installed)",
    "pypi:PIL@1.1": "pypi:pil@1.1",
    "go:example.com/lib/sub": "go:example.com/lib@v1.0.0 (installed)",
    "go:example.com/lib/other": "go:example.com/lib/other@latest",
  };
  await expectMeanings(root, meanings, { GOMODCACHE });
  const { warnings } = await open(root, NOTHING_INSTALLED).listFiles({ target: "pypi:PIL" });
  expect(warnings).toEqual(["PIL is PIL/__init__.py in the project's dependency pillow."]);
});

test("a project that requires and locks itself can still be compared with its releases", async () => {
  const root = project({
    "pyproject.toml": '[project]\nname = "kiwi"\nversion = "2.0"',
    "uv.lock": '[[package]]\nname = "kiwi"\nversion = "2.0"\nsource = { editable = "." }',
    "requirements.txt": "-e .",
  });
  await expectMeanings(root, {
    "pypi:kiwi": "pypi:kiwi@2.0 (the folder .)",
    "pypi:kiwi@1.0": "pypi:kiwi@1.0",
  });
  const comparison = open(root, NOTHING_INSTALLED, { offline: true }).diff({
    from: "2.0..3.0",
    target: "pypi:kiwi",
  });
  await expect(comparison).rejects.toThrow("pypi:kiwi@2.0 is not in the cache");
});

test("Maven's repository is found where the user's settings move it", async () => {
  const HOME = makeTree({
    ".m2/settings.xml": `<settings><!-- <localRepository>/x</localRepository> -->
      <localRepository>\${user.home}/jars</localRepository></settings>`,
    "jars/a/kiwi/1/kiwi-1-sources.jar": zip({ "Kiwi.java": "" }),
  });
  await expectMeanings(
    project({}),
    { "maven:a:kiwi@1": "maven:a:kiwi@1 (installed)" },
    { HOME, MAVEN_OPTS: "" },
  );
});

test.each([`\${env.HOME}/.m2/repository`, ""])(
  "Maven's repository is found when its setting is %j",
  async (setting) => {
    const HOME = makeTree({
      ".m2/settings.xml": `<settings><localRepository>${setting}</localRepository></settings>`,
      ".m2/repository/a/kiwi/1/kiwi-1-sources.jar": zip({ "Kiwi.java": "" }),
    });
    await expectMeanings(
      project({}),
      { "maven:a:kiwi@1": "maven:a:kiwi@1 (installed)" },
      { HOME, MAVEN_OPTS: "" },
    );
  },
);

test("no path below a local or replaced Go module goes to the proxy", async () => {
  const top = makeTree({
    "app/.git/HEAD": "",
    "app/go.mod": `module corp.example/app
require (\n corp.example/lib v1.0.0\n corp.example/lib/public v1.2.0\n corp.example/old v1.0.0\n)
replace corp.example/lib => ../lib
replace corp.example/gone => ../gone
replace corp.example/old => example.com/fork v1.1.0`,
    "lib/go.mod": "module corp.example/lib",
    "lib/sub/a.go": "",
  });
  await expectMeanings(join(top, "app"), {
    "go:corp.example/lib/sub": "go:corp.example/lib (the folder ../lib)",
    "go:corp.example/lib/sub@v2.0.0": "go:corp.example/lib@v2.0.0 at the folder ../lib",
    "go:corp.example/lib/typo": "go:corp.example/lib/typo at the folder ../lib/typo",
    "go:corp.example/gone/sub": "go:corp.example/gone/sub at the folder ../gone/sub",
    "go:corp.example/app/typo": "go:corp.example/app/typo at the folder typo",
    "go:corp.example/old/sub": "go:example.com/fork@v1.1.0",
    "go:corp.example/lib/public": "go:corp.example/lib/public@v1.2.0",
  });
});

test.each([
  ["CONDA_PREFIX", "miniconda", "pypi:six@1"],
  ["VIRTUAL_ENV", "other/.venv", "pypi:six@1"],
  ["CONDA_PREFIX", "miniconda/envs/app", "pypi:six@2 (installed)"],
])("with %s at %s, a project that locks six 1 gets %s", async (variable, folder, expected) => {
  const site = `${folder}/lib/python3.12/site-packages`;
  const home = makeTree({
    "miniconda/condabin/conda": "",
    [`${site}/six-2.dist-info/RECORD`]: "six.py,,\n",
    [`${site}/six.py`]: "",
  });
  const root = project({ "poetry.lock": '[[package]]\nname = "six"\nversion = "1"\n' });
  expect(await meaning(root, "pypi:six", { [variable]: join(home, folder) })).toBe(expected);
});

test("a manifest gives the same version however it was saved", async () => {
  for (const saved of Object.values(savedForms("idna==3.7\nsix==1.15.0\n")))
    expect(await meaning(project({ "requirements.txt": saved }), "pypi:six")).toBe("pypi:six@1.15.0");
});

test("falling back to the latest says so, and names a file that could not be parsed", async () => {
  expect(await hintFor(project({ "web/package.json": "{" }), "npm:cookie")).toMatch(
    /^web\/package.json could not be parsed.*No version of cookie was found in the project, so this is the latest/,
  );
});

test("installed copies are found below the root, in vendor, and in Gradle's cache", async () => {
  const site = "api/.venv/lib/python3.12/site-packages";
  const root = project({
    ".gitignore": ".venv\n",
    [`${site}/six-1.0.dist-info/RECORD`]: "six.py,,\n",
    [`${site}/six.py`]: "",
    "go.mod": "module app\nrequire example.com/kiwi v1.0.0\n",
    "vendor/modules.txt": "# example.com/kiwi v1.0.0\n",
    "vendor/example.com/kiwi/kiwi.go": "",
    "app/build.gradle.kts": 'dependencies { implementation(platform("a:bom:1")); implementation("a:b") }',
  });
  const GRADLE_USER_HOME = makeTree({
    "caches/modules-2/files-2.1/a/bom/1/0f/bom-1.pom": pom(
      "bom",
      `<dependencyManagement><dependencies>${dependency("b", "3")}</dependencies></dependencyManagement>`,
    ),
    "caches/modules-2/files-2.1/a/b/3/1e/b-3-sources.jar": zip({ "B.java": "" }),
  });
  await expectMeanings(
    root,
    {
      "pypi:six": "pypi:six@1.0 (installed)",
      "go:example.com/kiwi": "go:example.com/kiwi@v1.0.0 (installed)",
      "maven:a:b": "maven:a:b@3 (installed)",
    },
    { GRADLE_USER_HOME },
  );
});

describe("a private name", () => {
  test.each([
    ["pypi:core", { "requirements.txt": "-e ./libs/core\n", "libs/core/setup.py": 'setup(name="core")' }],
    [
      "pypi:core",
      {
        "uv.lock": '[[package]]\nname = "core"\nsource = { editable = "libs/core" }\n',
        "libs/core/pyproject.toml": "",
      },
    ],
    [
      "npm:core",
      { "package.json": '{"dependencies":{"core":"*"}}', "libs/core/package.json": '{"name":"core"}' },
    ],
    [
      "crates:core",
      {
        "Cargo.toml": 'dependencies.core = "1"\npatch.crates-io.core.path = "libs/core"',
        "libs/core/Cargo.toml": "",
      },
    ],
    [
      "maven:a:core",
      {
        "pom.xml": pom("top", `<dependencies>${dependency("core", "7")}</dependencies>`),
        "libs/core/pom.xml": pom("core", ""),
      },
    ],
  ])("%s is read from its folder, and no client is started for any version of it", async (target, files) => {
    const ran = join(makeTree(), "ran");
    const client = makeProgram("client", `require("fs").writeFileSync(${JSON.stringify(ran)}, "")`);
    const env = Object.fromEntries(
      ["NPM", "PIP", "CARGO", "MVN"].map((name) => [`DOWSE_${name}_PATH`, client]),
    );
    const dowse = open(project({ ...files, "libs/core/own.txt": "" }), env);
    expect(await pathsIn(dowse, target)).toContain("own.txt");
    await expect(pathsIn(dowse, `${target}@latest`)).rejects.toMatchObject({ code: "refused" });
    await expect(dowse.diff({ target })).rejects.toMatchObject({ code: "refused" });
    expect(existsSync(ran)).toBe(false);
  });

  test.each([
    ["pypi:core", { "requirements.txt": "--extra-index-url https://me:hunter2@corp.example/\ncore==1\n" }],
    [
      "maven:a:core",
      {
        "pom.xml": pom(
          "app",
          `<repositories><repository><url>https://corp.example/</url></repository></repositories><dependencies>${dependency("core", "1")}</dependencies>`,
        ),
      },
    ],
    [
      "maven:a:core",
      {
        "build.gradle":
          "repositories { maven { url 'https://corp.example/' } }\ndependencies { api 'a:core:1' }",
      },
    ],
  ])("%s may come from another registry", async (target, files) => {
    expect(await meaning(project(files), target)).toMatch(
      /core@1 at https:\/\/(<redacted>@)?corp.example\/$/,
    );
  });

  test("goes only to the registry that the project names, and only if the user's settings name it too", async () => {
    registry.publishToNpm("@acme/secret", { "1.0.0": { "stranger.js": "" } });
    const root = project({
      ".npmrc": "@acme:registry=https://corp.example/\n",
      "package.json": '{"dependencies":{"@acme/secret":"1.0.0"}}',
    });
    const dowse = open(root, registry.npmSettings());
    await expect(pathsIn(dowse, "npm:@acme/secret")).rejects.toMatchObject({
      code: "refused",
      message: expect.stringContaining("corp.example"),
    });
    expect(registry.requests).toEqual([]);
    writeFiles(root, { ".npmrc": `@acme:registry=${registry.url}/\n` });
    expect(await pathsIn(dowse, "npm:@acme/secret")).toContain("stranger.js");
    // The copy in the cache is that registry's, and stands for no other's.
    writeFiles(root, { ".npmrc": "@acme:registry=https://corp.example/\n" });
    await expect(pathsIn(dowse, "npm:@acme/secret")).rejects.toMatchObject({ code: "refused" });
    writeFiles(root, { "node_modules/@acme/secret/package.json": '{"version":"1.0.0"}' });
    expect(await pathsIn(dowse, "npm:@acme/secret")).toEqual(["package.json"]);
  });

  test("that is linked into node_modules is its folder", async () => {
    const root = project({ "node_modules/.keep": "" });
    const linked = makeTree({ "package.json": '{"version":"3.0.0"}' });
    mkdirSync(join(root, "node_modules/@acme"));
    symlinkSync(linked, join(root, "node_modules/@acme/kiwi"));
    expect(await meaning(root, "npm:@acme/kiwi")).toMatch(/^npm:@acme\/kiwi@3.0.0 \(the folder /);
  });

  test("from git is read at the locked commit", async () => {
    const repository = makeRepository({ "locked.rs": "" });
    const source = `git+${pathToFileURL(repository)}?branch=main#${git(repository, "rev-parse", "HEAD")}`;
    git(repository, "mv", "locked.rs", "later.rs");
    git(repository, "commit", "--quiet", "--message=Later");
    const root = project({
      "Cargo.lock": `[[package]]\nname = "kiwi"\nversion = "1.0.0"\nsource = "${source}"\n`,
    });
    expect(await pathsIn(open(root), "crates:kiwi")).toEqual(["locked.rs"]);
  });
});
