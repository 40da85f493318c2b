import { prepareStandardLibrary } from "./installed.ts";
import { preparePackage } from "./package.ts";
import { prepareRepository } from "./remote.ts";
import { prepareRevision } from "./revision.ts";
import type { TargetSpec } from "./spec.ts";
import type { Target, TargetContext } from "./target.ts";

/** A Zoekt target is never whole on this machine, so core opens it. */
export function prepareTarget(
  spec: Exclude<TargetSpec, { kind: "zoekt" }>,
  context: TargetContext,
): Promise<Target> {
  switch (spec.kind) {
    case "revision":
      return prepareRevision(spec.revision, context);
    case "repository":
      return prepareRepository(spec, context);
    case "package":
      return preparePackage(spec, context);
    case "standard":
      return prepareStandardLibrary(spec, context);
    case "site":
      return import("./site/prepare.ts").then(({ prepareSite }) => prepareSite(spec, context));
  }
}
