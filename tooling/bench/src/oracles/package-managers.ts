// Each ecosystem's own answer to which version of each direct dependency a project uses.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { scratchFolder, timedProcess } from "../measure.ts";

/** Stands for the version of a package that lies in the project. */
export const LOCAL = "local";

export interface Resolved {
  /** The folder of the package that depends on it. */
  member: string;
  target: string;
  version: string;
}

function output(command: string, folder: string): string {
  const [program = "", ...args] = command.split(" ");
  return timedProcess(program, args, folder).value.toString();
}

function npm(folder: string): Resolved[] {
  type Node = { version?: string; resolved?: string; dependencies?: Record<string, Node> };
  const root = JSON.parse(output("npm ls --package-lock-only --json", folder)) as Node;
  const under = ({ dependencies = {} }: Node, member: string): Resolved[] =>
    Object.entries(dependencies).flatMap(([name, node]) => {
      const path = /^file:(?:\.\.\/)*(.*)/.exec(node.resolved ?? "")?.[1];
      const own = { member, target: `npm:${name}`, version: path ? LOCAL : (node.version ?? "") };
      return path ? [own, ...under(node, resolve(folder, path))] : [own];
    });
  return under(root, folder);
}

function pnpm(folder: string): Resolved[] {
  type Listed = Record<string, { version: string }>;
  type Importer = {
    path: string;
    dependencies?: Listed;
    devDependencies?: Listed;
    optionalDependencies?: Listed;
  };
  return (JSON.parse(output("pnpm list --recursive --lockfile-only --json", folder)) as Importer[]).flatMap(
    (one) =>
      Object.entries({ ...one.dependencies, ...one.devDependencies, ...one.optionalDependencies }).map(
        ([name, { version }]) => ({
          member: one.path,
          target: `npm:${name}`,
          version: /^(link|file):/.test(version) ? LOCAL : version,
        }),
      ),
  );
}

function yarn(folder: string): Resolved[] {
  type Info = { value: string; children: { Dependencies?: { descriptor: string; locator: string }[] } };
  const lines = output("yarn info --all --json", folder).trim().split("\n");
  return lines.flatMap((line) => {
    const { value, children } = JSON.parse(line) as Info;
    const path = /@workspace:(.*)/.exec(value)?.[1];
    return (path ? (children.Dependencies ?? []) : []).map(({ descriptor, locator }) => ({
      member: resolve(folder, path ?? ""),
      target: `npm:${descriptor.slice(0, descriptor.indexOf("@", 1))}`,
      version: /[@#]npm(?::|%3A)([\w.+-]+)/.exec(locator)?.[1] ?? LOCAL,
    }));
  });
}

/** For a tool that prints one direct dependency on each line, as its name and then its version. */
function byLine(command: string, scheme: string, line: RegExp): (folder: string) => Resolved[] {
  return (member) =>
    [...output(command, member).matchAll(line)].map(([, name, version = ""]) => ({
      member,
      target: `${scheme}:${name}`,
      version,
    }));
}

function cargo(folder: string): Resolved[] {
  type Package = { id: string; name: string; version: string; source: string | null; manifest_path: string };
  type Metadata = {
    packages: Package[];
    workspace_members: string[];
    resolve: { nodes: { id: string; dependencies: string[] }[] };
  };
  const metadata = JSON.parse(
    output("cargo metadata --format-version=1 --all-features --locked", folder),
  ) as Metadata;
  const byId = (id: string): Package => metadata.packages.find((one) => one.id === id) as Package;
  return metadata.resolve.nodes
    .filter(({ id }) => metadata.workspace_members.includes(id))
    .flatMap(({ id, dependencies }) =>
      dependencies.map(byId).map(({ name, version, source }) => ({
        member: dirname(byId(id).manifest_path),
        target: `crates:${name}`,
        version: source ? version : LOCAL,
      })),
    );
}

function maven(folder: string): Resolved[] {
  const file = join(scratchFolder(), "tree.txt");
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:tree";
  const log = output(`mvn --batch-mode ${goal} -DappendOutput -DoutputFile=${file}`, folder);
  const trees = readFileSync(file, "utf8").split(/^(?=\w)/m);
  const own = trees.map((tree) => tree.split(":", 2).join(":"));
  const poms = [...log.matchAll(/^\[INFO\] +from (.*pom\.xml)/gm)].map(([, path = ""]) =>
    dirname(resolve(folder, path)),
  );
  return trees.flatMap((tree, index) =>
    [...tree.matchAll(/^[+\\]- ([^:]+:[^:]+):.*?([^:]+):\w+(?: .*)?$/gm)].map(
      ([, name = "", version = ""]) => ({
        member:
          poms[index] ?? [join(folder, own[index]?.split(":")[1] ?? ""), folder].find(existsSync) ?? folder,
        target: `maven:${name}`,
        version: own.includes(name) ? LOCAL : version,
      }),
    ),
  );
}

/** By the file that shows which tool a folder uses. */
export const PACKAGE_MANAGERS: Record<string, (folder: string) => Resolved[]> = {
  "package-lock.json": npm,
  "pnpm-lock.yaml": pnpm,
  "yarn.lock": yarn,
  "bun.lock": byLine("bun pm ls", "npm", /── (@?[^@\s]+)@(\S+)/g),
  "uv.lock": byLine("uv tree --frozen --depth=1 --all-groups", "pypi", /── ([\w.-]+)\S* v(\S+)/g),
  "poetry.lock": byLine("poetry show --top-level --no-ansi", "pypi", /^([\w.-]+) +(?:\(!\) +)?(\d\S*)/gm),
  "Cargo.lock": cargo,
  "go.mod": byLine("go list -m -f={{.Path}}@{{.Version}},{{.Indirect}} all", "go", /^(\S+)@(v\S+),false$/gm),
  "pom.xml": maven,
};
