import { join } from "node:path";
import { foldersUp, type Project } from "../../project.ts";
import { type Dependency, registryAt, type Source } from "../ecosystem.ts";
import { readGradleBuild, readGradleLock } from "./gradle.ts";
import { cameFromCentral } from "./local-repository.ts";
import { type Build, managedVersion, type Repository, readPom } from "./pom.ts";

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

export async function mavenDependencies(
  name: string,
  folder: string,
  project: Project,
): Promise<Dependency[]> {
  const build = await buildIn(folder, project);
  const locked = (await readGradleLock(folder, project)).find((one) => one.name === name);
  if (build?.own?.name === name)
    return [{ ...build.own, role: "self", source: { kind: "folder", at: folder } }];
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
export async function artifactsDeclaredAbove(folder: string, project: Project): Promise<string[]> {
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
): Source | undefined {
  const [group = ""] = name.split(":");
  const mayHold = ({
    url,
    groups = JITPACK.url.test(url) ? JITPACK.groups : undefined,
  }: Repository): boolean => (groups ? groups.some((one) => one.test(group)) : !PUBLIC_GROUP.test(name));
  const source = build.repositories
    .filter(mayHold)
    .map(({ url }) => registryAt(url, PUBLIC_REPOSITORY))
    .find(Boolean);
  return source && version && cameFromCentral(name, version, project.host.env) ? undefined : source;
}
