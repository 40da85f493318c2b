import { prepareStandardLibrary } from "./installed.ts";
import { preparePackage } from "./package.ts";
import { prepareRemote } from "./remote.ts";
import { prepareLocalRepository, prepareRevision } from "./revision.ts";
import type { TargetSpec } from "./spec.ts";
import type { Context, Target } from "./target.ts";

/** A Zoekt target is never whole on this machine, so core opens it. */
export function prepareTarget(
  spec: Exclude<TargetSpec, { kind: "zoekt" }>,
  context: Context,
): Promise<Target> {
  switch (spec.kind) {
    case "revision":
      return prepareRevision(spec.revision, context);
    case "repository":
      return spec.host ? prepareRemote(spec, spec.host, context) : prepareLocalRepository(spec, context);
    case "package":
      return preparePackage(spec, context);
    case "standard":
      return prepareStandardLibrary(spec, context);
    case "site":
      return import("./site/prepare.ts").then(({ prepareSite }) => prepareSite(spec, context));
  }
}
