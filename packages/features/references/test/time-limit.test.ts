import { makeTree } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { expect, test, vi } from "vitest";
import { TimeLimit } from "../src/time-limit.ts";

test("references that have no time to parse every file give those of the files that they got to", async () => {
  const callers = Array.from({ length: 5 }, (_, n) => [`use${n}.c`, `void use${n}(void) {\n  grab();\n}\n`]);
  const root = makeTree({ "a.c": "void grab(void) {}\n", ...Object.fromEntries(callers) });
  const { json } = open(root);
  // Half of the call's time passes while the third file is read.
  const { toRead } = TimeLimit.prototype;
  vi.spyOn(TimeLimit.prototype, "toRead").mockImplementationOnce(function* (files) {
    for (const file of toRead.call(this, files)) {
      yield file;
      if (file !== files[2]) continue;
      const later = performance.now() + 300_000;
      vi.spyOn(performance, "now").mockReturnValueOnce(later);
    }
  });
  const limit = { timeoutMs: 600_000 };
  const first = await json("findReferences", { symbol: "grab", relation: "callers" }, limit);
  expect(first).toMatchObject({ complete: false, total: 2, resolved: 2, totalExact: false, nextOffset: 3 });
  const next = await json("findReferences", { searchId: first.searchId, offset: 3 }, limit);
  expect(next).toMatchObject({ complete: true, total: 5, totalExact: true });
  expect(next.references.map(({ path }) => path)).toEqual(["use2.c", "use3.c", "use4.c"]);
});
