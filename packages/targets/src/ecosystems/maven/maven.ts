import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DowseError } from "@dowse/base";
import { unpackZip } from "../../archives.ts";
import { askTool, type Tool } from "../../client.ts";
import { namesIn, readText } from "../../project.ts";
import { elementsAt, parseXml, textsAt } from "../../xml.ts";
import type { Ecosystem, Fetcher, StandardLibrary } from "../ecosystem.ts";
import { artifactsDeclaredAbove, mavenDependencies } from "./dependencies.ts";
import { downloadedFile, mavenHome } from "./local-repository.ts";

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
    const jar = namesIn(scratch).find((file) => file.endsWith("-sources.jar")) ?? "";
    return {
      version: jar.slice(`${name.split(":")[1]}-`.length, -"-sources.jar".length),
      build: jar.includes("-SNAPSHOT-")
        ? createHash("sha256")
            .update(readFileSync(join(scratch, jar)))
            .digest("hex")
        : undefined,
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
