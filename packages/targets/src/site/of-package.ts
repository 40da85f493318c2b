// A package's documentation site, from the metadata that it ships. Nothing is fetched to find it.
import { join } from "node:path";
import { parseToml } from "../ecosystems/ecosystem.ts";
import type { Scheme } from "../ecosystems/list.ts";
import { readText } from "../project.ts";
import { siteName } from "../site-spec.ts";
import type { PackageSpec } from "../spec.ts";
import type { Target } from "../target.ts";
import { parseXml, textsAt } from "../xml.ts";

/** Their pages show a repository or a package, for which there are better targets. */
const NOT_DOCS = /^(www\.)?((github|gitlab|npmjs)\.com|(bitbucket|codeberg|pypi)\.org|crates\.io)$/;

type Finder = (folder: string, name: string, version: string) => unknown[] | Promise<unknown[]>;

/** The addresses that may be the site, best first. */
const FINDERS: Record<Scheme, Finder> = {
  npm(folder) {
    const { documentation, homepage } = JSON.parse(readText(join(folder, "package.json")) ?? "{}");
    return [documentation, homepage];
  },
  pypi(folder) {
    const [head = ""] = (readText(join(folder, "METADATA")) ?? "").split(/\r?\n\r?\n/, 1);
    return [
      /^Project-URL: *(?:docs?|documentation) *, *(\S+)/im,
      /^Project-URL: *[^,\n]*\b(?:docs|documentation)\b[^,\n]*, *(\S+)/im,
      /^(?:Project-URL: *home[ _-]?(?:page)? *,|Home-page:) *(\S+)/im,
    ].map((field) => field.exec(head)?.[1]);
  },
  async crates(folder, name, version) {
    type Manifest = { package?: { documentation?: string }; lib?: { name?: string } };
    const manifest = await parseToml<Manifest>(readText(join(folder, "Cargo.toml")) ?? "");
    const own = manifest.package?.documentation;
    // docs.rs builds every crate, and a manifest's own link to it names no version.
    const built = `https://docs.rs/${name}/${version}/${manifest.lib?.name ?? name.replaceAll("-", "_")}/`;
    return [/^https?:\/\/docs\.rs\//.test(String(own)) ? undefined : own, built];
  },
  go: (_folder, name, version) => [`https://pkg.go.dev/${name}@${version.replace(/^(?=\d)/, "v")}`],
  async maven(folder, name) {
    const pom = readText(join(folder, "META-INF/maven", ...name.split(":"), "pom.xml")) ?? "";
    // Only Maven can fill in a property.
    return textsAt(await parseXml(pom), "project/url").filter((url) => !url.includes("$"));
  },
};

export async function withDocsSite({ scheme, name }: PackageSpec, target: Target): Promise<Target> {
  const version = target.name.slice(target.name.lastIndexOf("@") + 1);
  try {
    const site = (await FINDERS[scheme](target.folder, name, version))
      .map((address) => (typeof address === "string" && address.length < 200 ? URL.parse(address) : null))
      .find((url) => url && /^https?:$/.test(url.protocol) && !NOT_DOCS.test(url.hostname));
    return site ? { ...target, docs: siteName(site) } : target;
  } catch {
    // The code is worth reading even if its manifest is not valid.
    return target;
  }
}
