import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DowseError, readableNamesIn, sha256 } from "@dowse/base";
import { unpackZip } from "../../archives.ts";
import { askTool, type Tool } from "../../client.ts";
import { foldersUp, type Project, readText } from "../../project.ts";
import { elementsAt, parseXml, textsAt } from "../../xml.ts";
import {
  type Dependency,
  type Ecosystem,
  type Fetcher,
  folderAt,
  type PackageSource,
  registryAt,
  type StandardLibrary,
} from "../ecosystem.ts";
import { readGradleBuild, readGradleLock } from "./gradle.ts";
import { cameFromCentral, downloadedFile, mavenHome } from "./local-repository.ts";
import { type Build, managedVersion, type PomRepository, readPom } from "./pom.ts";

/** Whatever these hold is public, so its name is no secret. */
const PUBLIC_REPOSITORY =
  /^https?:\/\/([\w-]+\.)*(maven\.org|apache\.org|sonatype\.(org|com)|google\.com|gradle\.org|spring\.io|jboss\.org|eclipse\.org|packages\.confluent\.io|clojars\.org|jcenter\.bintray\.com|maven\.aliyun\.com)(\/|$)/;
/** It builds public git repositories, each under the group of its host. */
const JITPACK = {
  url: /^https?:\/\/(www\.)?jitpack\.io(\/|$)/,
  groups: [/^(com\.git(hub|lab|ee)|org\.bitbucket)\./],
};
/** Maven Central gives a group only to its owner, so no stranger can publish under these, and they hold no secret. */
const PUBLIC_GROUP = new RegExp(
  `^(${`androidx ch.qos.logback com.fasterxml com.google com.h2database com.squareup com.zaxxer commons-\\w+ io.grpc io.ktor
    io.micrometer io.netty io.projectreactor io.quarkus io.reactivex jakarta javax junit org.apache org.assertj
    org.eclipse org.hibernate org.jetbrains org.junit org.mockito org.postgresql org.projectlombok org.slf4j
    org.springframework org.testcontainers org.yaml software.amazon`
    .replaceAll(".", "\\.")
    .replace(/\s+/g, "|")})[.:]`,
);

/** The only plug-in that runs. A bare `dependency:copy` would take whichever version is newest. */
const COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";
const JAVA: Tool = { names: ["java"], variable: "DOWSE_JAVA_PATH", comesWith: "a JDK" };

const mvn: Fetcher = {
  names: ["mvn"],
  variable: "DOWSE_MVN_PATH",
  comesWith: "Maven from https://maven.apache.org (or have Gradle download the sources)",
  missing:
    /Unable to find\S* artifact.*(Could not find|was not found|Failure to find|Failed to resolve version)/,
  missingMeans: "If both are right, it was published without a source jar; use its repository as the target.",

  async registries(_name, { env }) {
    const settings = await parseXml(readText(join(mavenHome(env), "settings.xml")) ?? "");
    const mirrors = elementsAt(settings, "settings/mirrors/mirror");
    // A mirror of everything is asked in place of the project's repositories too.
    const mirrorsAll = mirrors.some((mirror) =>
      /^(external:)?\*$/.test(textsAt(mirror, "mirrorOf")[0] ?? ""),
    );
    if (mirrorsAll) return ["*"];
    const repositories = textsAt(settings, "settings/profiles/profile/repositories/repository/url");
    return [...repositories, ...mirrors.flatMap((mirror) => textsAt(mirror, "url"))];
  },

  async download(name, version, { scratch, signal, run }) {
    // It ends Maven's search for settings and extensions in the folders above.
    mkdirSync(join(scratch, ".mvn"));
    const artifact = `${name}:${version === "latest" ? "RELEASE" : version}:jar:sources`;
    // Left alone, Maven looks for a newer version once a day.
    const flags = ["--batch-mode", "--quiet", ...(maven.exact.test(version) ? [] : ["--update-snapshots"])];
    await run([...flags, COPY_GOAL, `-Dartifact=${artifact}`, `-DoutputDirectory=${scratch}`], {
      MAVEN_BASEDIR: scratch,
    });
    const jar = readableNamesIn(scratch).find((file) => file.endsWith("-sources.jar")) ?? "";
    return {
      version: jar.slice(`${name.split(":")[1]}-`.length, -"-sources.jar".length),
      build: jar.includes("-SNAPSHOT-") ? sha256(readFileSync(join(scratch, jar))) : undefined,
      unpack: (writer) => unpackZip(join(scratch, jar), (path) => path, writer, signal),
    };
  },
};

/** The package in a name such as `java.util.Map.Entry`, and the file of its class or else its own folder. */
function splitImport(specifier: string): { name: string; paths(): string[] } {
  const [, name = "", type] = /^(.*?)(?:\.(\p{Lu}\w*).*|\.\*)?$/u.exec(specifier) ?? [];
  const folder = name.replaceAll(".", "/");
  return { name, paths: () => (type ? [`${folder}/${type}.java`, `${folder}/${type}.kt`] : [folder]) };
}

const standardLibrary: StandardLibrary = {
  scheme: "java",
  modules: /^[a-z]\w*(\.\w+)*$/,
  example: "java.util",
  providerOf: (specifier) =>
    /^(javax?|jdk|(com\.)?sun|org\.(w3c|xml))\./.test(specifier) ? splitImport(specifier) : undefined,

  async find(module, project) {
    const home =
      project.host.env.JAVA_HOME ||
      (/java\.home = (.+)/
        .exec(await askTool(JAVA, ["-XshowSettings:properties", "-version"], project))?.[1]
        ?.trim() ??
        "");
    // Java 8 keeps it at the top of the JDK, whose `jre` folder is the home.
    const zip = ["lib/src.zip", "src.zip", "../src.zip"]
      .map((way) => join(home, way))
      .find((path) => existsSync(path));
    if (!zip) {
      const hint =
        "Install its sources, such as Debian's openjdk-17-source, or set JAVA_HOME to a JDK that has them.";
      throw new DowseError("setup", `The JDK in ${home} has no src.zip`, hint);
    }
    const folder = `${splitImport(module).name.replaceAll(".", "/")}/`;
    // Since Java 9, the top folders are modules, such as java.base. Naming one gives all of it.
    const place = (entry: string): string | undefined => {
      const path = entry.replace(/^\w+\.[\w.]+\//, "");
      return path.startsWith(folder) || entry.startsWith(`${module}/`) ? path : undefined;
    };
    const version = /^JAVA_VERSION="(.*)"/m.exec(readText(join(home, "release")) ?? "")?.[1];
    return { toolchain: version ? `JDK ${version}` : "JDK", copy: { zip, place } };
  },
};

export const maven: Ecosystem = {
  names: /^\w[\w-]*(\.[\w-]+)*:\w[\w.-]*$/,
  versions: /^(?!.*\.\.)\w[\w.+-]*$/,
  exact: /^(?!latest$|LATEST$|RELEASE$|.*SNAPSHOT$)/,
  example: "org.slf4j:slf4j-api@2.0.16",
  languages: ["java", "kotlin", "scala"],
  marker: /^(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.lockfile)$/,
  dependencies: mavenDependencies,
  fetchers: [mvn],
  standardLibrary,

  cached(name, version, { host }) {
    const zip = downloadedFile(name, version, "-sources.jar", host.env);
    return zip ? { zip, place: (path) => path } : undefined;
  },

  // Nothing ties a package's name to an artifact's, but they usually share words.
  async providers(specifier, folder, project) {
    const words = specifier.split(".");
    const likeness = (name: string): number => name.split(/\W/).filter((word) => words.includes(word)).length;
    const names = (await artifactsDeclaredAbove(folder, project)).sort((a, b) => likeness(b) - likeness(a));
    return names.map((name) => ({ name, paths: splitImport(specifier).paths }));
  },
};

async function mavenDependencies(name: string, folder: string, project: Project): Promise<Dependency[]> {
  const build = await buildIn(folder, project);
  const locked = (await readGradleLock(folder, project)).find((one) => one.name === name);
  if (build?.own?.name === name) return [{ ...build.own, role: "self", source: folderAt(folder) }];
  const declared = build?.dependencies.filter((one) => one.name === name) ?? [];
  const chosen =
    locked ??
    declared.find(({ version }) => version) ??
    (build && (await managedVersion(build, name, project))) ??
    declared[0];
  if (!chosen) return [];
  const version = chosen.version?.replace(/^\[([^,]+)\]$/, "$1").match(/^[^$[(+]+$/)?.[0];
  if (!version && declared.length > 0)
    project.notes.add(
      `${project.shown(chosen.origin)} leaves the version of ${name} to a range, a variable, or a parent or BOM that is not downloaded; give the version.`,
    );
  const role = declared.length > 0 ? "direct" : "indirect";
  return [
    { name, version, role, origin: chosen.origin, source: build && sourceOf(name, version, build, project) },
  ];
}

/** The artifacts that the nearest build above `folder` declares. */
async function artifactsDeclaredAbove(folder: string, project: Project): Promise<string[]> {
  for (const above of foldersUp(folder)) {
    const dependencies = (await buildIn(above, project))?.dependencies ?? [];
    if (dependencies.length > 0) return [...new Set(dependencies.map(({ name }) => name))];
  }
  return [];
}

async function buildIn(folder: string, project: Project): Promise<Build | undefined> {
  return (await readPom(join(folder, "pom.xml"), project)) ?? readGradleBuild(folder, project);
}

/** A build seldom says which of its repositories holds an artifact, so any may be a private one's. */
function sourceOf(
  name: string,
  version: string | undefined,
  build: Build,
  project: Project,
): PackageSource | undefined {
  const [group = ""] = name.split(":");
  const mayHold = ({
    url,
    groups = JITPACK.url.test(url) ? JITPACK.groups : undefined,
  }: PomRepository): boolean => (groups ? groups.some((one) => one.test(group)) : !PUBLIC_GROUP.test(name));
  const source = build.repositories
    .filter(mayHold)
    .map(({ url }) => registryAt(url, PUBLIC_REPOSITORY))
    .find(Boolean);
  return source && version && cameFromCentral(name, version, project.host.env) ? undefined : source;
}
