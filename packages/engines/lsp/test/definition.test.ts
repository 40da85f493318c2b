import { expect, test } from "vitest";
import { isMissing, withServers } from "./harness.ts";

test.skipIf(isMissing("ty"))(
  "a server finds the definition where syntax does not know the receiver",
  async () => {
    const dowse = withServers({
      "a.py":
        "class Pool:\n    def close(self): ...\nclass Door:\n    def close(self): ...\ndef f():\n    x = max({1: Door()}.values(), key=id)\n    x.close()\n",
    });
    const { items, warnings } = await dowse.json("read", { locators: ["a.py:7#close"] });
    expect(items[0].id).toBe("a.py#Door.close");
    expect(warnings).toEqual(["ty decided what close means there."]);
  },
);
