import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { unpackZip } from "../archives.ts";
import { namesIn, type Project, readText } from "../project.ts";
import { elementsAt, parseXml, textsAt } from "../xml.ts";
import { type Ecosystem, escaped, parseToml, versioned } from "./ecosystem.ts";

/** The only plug-in that runs. A bare `dependency:copy` would take whichever version is newest. */
const COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

interface Catalog {
  versions?: Record<string, unknown>;
  libraries?: Record<
    string,
    string | { module?: string; group?: string; name?: string; version?: string | { ref?: string } }
  >;
}

export const maven: Ecosystem = {
  names: /^\w[\w-]*(\.[\w-]+)*:\w[\w.-]*$/,
  versions: /^(?!.*\.\.)\w[\w.+-]*$/,
  exact: /^(?!latest$|LATEST$|RELEASE$|.*SNAPSHOT$)/,
  example: "org.slf4j:slf4j-api@2.0.16",
  importName: (_name, path) => posix.dirname(path).replaceAll("/", "."),
  client: {
    names: ["mvn"],
    variable: "DOWSE_MVN_PATH",
    comesWith: "Maven from https://maven.apache.org",
    missing:
      /Unable to find\S* artifact.*(Could not find|was not found|Failure to find|Failed to resolve version)/,
    missingMeans:
      "If both are right, it was published without a source jar; use its repository as the target.",
  },

  async used(name, project) {
    const inGradle = (text: string) =>
      versioned(new RegExp(`(?:^|["'])${escaped(name)}:(\\w[\\w.-]*)["'=:@]`, "m").exec(text)?.[1]);
    return project.find({
      "pom.xml": (text) => inPom(text, name, project),
      "gradle.lockfile": inGradle,
      "build.gradle.kts": inGradle,
      "build.gradle": inGradle,
      "gradle/libs.versions.toml": async (text) => {
        const { versions = {}, libraries = {} } = await parseToml<Catalog>(text);
        for (const library of Object.values(libraries)) {
          if (typeof library === "string" || (library.module ?? `${library.group}:${library.name}`) !== name)
            continue;
          return versioned(
            typeof library.version === "object" ? versions[library.version.ref ?? ""] : library.version,
          );
        }
        return inGradle(text);
      },
    });
  },

  async download(name, version, { scratch, signal, run }) {
    // It ends Maven's search for settings and extensions in the folders above.
    mkdirSync(join(scratch, ".mvn"));
    const artifact = `${name}:${version === "latest" ? "RELEASE" : version}:jar:sources`;
    await run(
      ["--batch-mode", "--quiet", COPY_GOAL, `-Dartifact=${artifact}`, `-DoutputDirectory=${scratch}`],
      {
        MAVEN_BASEDIR: scratch,
      },
    );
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

/** Maven itself would know better, but running it on the project's POM would run the project's extensions. */
async function inPom(text: string, name: string, project: Project): Promise<{ version: string } | undefined> {
  const pom = await parseXml(text, { strict: true });
  const declared = ["project/dependencies", "project/dependencyManagement/dependencies"]
    .flatMap((list) => elementsAt(pom, `${list}/dependency`))
    .filter((one) => `${textsAt(one, "groupId")}:${textsAt(one, "artifactId")}` === name);
  if (declared.length === 0) return undefined;
  const poms = await Promise.all(
    project.folders.map((folder) => parseXml(readText(join(folder, "pom.xml")) ?? "")),
  );
  const property = (key: string) => poms.flatMap((one) => textsAt(one, `project/properties/${key}`))[0];
  const version = declared
    .map((one) =>
      textsAt(one, "version")[0]?.replace(/\$\{([^}]+)\}/g, (whole, key) => property(key) ?? whole),
    )
    .find((one) => one && !/[$[(]/.test(one));
  if (!version)
    project.notes.push(
      `A pom.xml leaves the version of ${name} to a parent, a BOM or a range; check that this is the one in use.`,
    );
  return versioned(version);
}
