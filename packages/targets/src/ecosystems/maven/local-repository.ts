// What Maven and Gradle have already downloaded.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Host, readableNamesIn } from "@dowse/base";
import { readText } from "../../project.ts";

const SAFE_PART = /^(?!.*\.\.)\w[\w.+-]*$/;

/** The `.m2` folder, which holds the user's settings and, by default, the local repository. */
export function mavenHome(env: Host["env"]): string {
  return join(/-Duser\.home=(\S+)/.exec(env.MAVEN_OPTS ?? "")?.[1] ?? env.HOME ?? homedir(), ".m2");
}

/** The path of an artifact's file that ends in `ending`, such as `.pom` or `-sources.jar`. */
export function downloadedFile(
  name: string,
  version: string,
  ending: string,
  env: Host["env"],
): string | undefined {
  const [group = "", artifact = ""] = name.split(":");
  if (![group, artifact, version].every((part) => SAFE_PART.test(part))) return undefined;
  const gradleHome = env.GRADLE_USER_HOME || join(env.HOME ?? homedir(), ".gradle");
  const inGradle = join(gradleHome, "caches/modules-2/files-2.1", group, artifact, version);
  return [mavenFolder(name, version, env), ...readableNamesIn(inGradle).map((hash) => join(inGradle, hash))]
    .map((folder) => join(folder, `${artifact}-${version}${ending}`))
    .find((path) => existsSync(path));
}

/** Maven records which repository gave it each file. */
export function cameFromCentral(name: string, version: string, env: Host["env"]): boolean {
  return (
    readText(join(mavenFolder(name, version, env), "_remote.repositories"))?.includes(">central=") ?? false
  );
}

function mavenFolder(name: string, version: string, env: Host["env"]): string {
  const [group = "", artifact = ""] = name.split(":");
  return join(localRepository(env), ...group.split("."), artifact, version);
}

function localRepository(env: Host["env"]): string {
  const home = mavenHome(env);
  // The settings that Maven ships have this element in a comment.
  const settings = readText(join(home, "settings.xml"))?.replace(/<!--.*?-->/gs, "") ?? "";
  const written = /<localRepository>([^<]*)</.exec(settings)?.[1]?.trim();
  const moved = written?.replace(/\$\{(?:user\.home|env\.(\w+))\}/g, (whole, name?: string) =>
    name ? (env[name] ?? whole) : dirname(home),
  );
  return /-Dmaven\.repo\.local=(\S+)/.exec(env.MAVEN_OPTS ?? "")?.[1] ?? (moved || join(home, "repository"));
}
