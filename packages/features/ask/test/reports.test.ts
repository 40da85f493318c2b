import { tokensOf } from "@dowse/core";
import { commit, git, makeRepository, makeTree, runCli } from "@dowse/testkit";
import { open } from "@dowse/testkit/dowse";
import { describe, expect, test } from "vitest";
import { linesOf } from "../src/words/report.ts";
import { wordingOf } from "../src/words/wording.ts";

const SHOP = {
  "shop/cart.py": `class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(item.price for item in self.items)
`,
  "shop/coupons.py": `def redeem(coupon, amount):
    if coupon.spent:
        raise ValueError("this voucher was already used by another customer")
    return amount - coupon.worth


def issue(worth):
    return Coupon(worth)
`,
  "shop/rounding.py": "def nearest(amount, step):\n    units = amount / step\n    return int(units) * step\n",
  "shop/mail/send.py": "def deliver(letter):\n    return post(letter)\n",
  "shop/sms/send.py": "def deliver(letter):\n    return post(letter)\n",
  "shop/versions.py":
    "def show_versions():\n    # python numpy pandas linux platform environment\n    return expected_behavior_steps()\n",
  "tests/test_checkout.py":
    "def test_checkout():\n    # The checkout page breaks for a customer on the weekend.\n    assert Cart().total() == 0\n",
};
/** More words than a question has, and none that the code uses. */
const STORY = `Since yesterday our colleagues keep telling us that the weekend promotion acts oddly. We restarted
everything twice, cleared each browser, switched laptops, consulted the neighbours and waited overnight, yet nothing
improved. Frankly this blocks our launch, so any advice would be wonderful. Thanks for the lovely project!`;
const FORM = `<!-- Please run show_versions() and paste the platform and environment. -->
- [x] I have searched for expected behavior in the existing issues

### Steps to reproduce
### Expected behavior
### Versions
python: 3.11.2
numpy==1.26.0
pandas: None
platform: Linux
`;
const reportWith = (clue) => `The weekend promotion breaks\n\n${STORY}\n\n${clue}\n\n${FORM}`;
const root = makeTree(SHOP);

describe("a report is answered by", () => {
  test.each([
    ["a name, however late it comes", "I suspect `Cart.total`.", "shop/cart.py#Cart.total"],
    ["a sample", "```python\ncart = Cart()\ncart.total()\n```", "shop/cart.py#Cart.total"],
    [
      "quoted error text",
      "It says: this voucher was already used by another customer",
      "shop/coupons.py#redeem",
    ],
    ["a dotted name", "It goes wrong in shop.sms.send.deliver, I think.", "shop/sms/send.py#deliver"],
    ["a path", "See sms/send.py, where it is delivered.", "shop/sms/send.py#deliver"],
    [
      "a link to a line",
      "https://code.invalid/acme/shop/blob/0a1b2c/shop/coupons.py#L8",
      "shop/coupons.py#issue",
    ],
    [
      "the innermost frame of a trace from another machine",
      `Traceback (most recent call last):
  File "/srv/site-packages/shop/cart.py", line 61, in total
  File "/srv/site-packages/shop/rounding.py", line 40, in nearest
ZeroDivisionError: division by zero`,
      "shop/rounding.py#nearest",
    ],
  ])("%s", async (_, clue, scope) => {
    const { passages, files, unmatchedKeywords } = await open(root).json("ask", {
      question: reportWith(clue),
    });
    expect(passages[0].scope).toBe(scope);
    expect(files[0]).toBe(scope.split("#")[0]);
    expect(files).not.toContain("shop/versions.py");
    expect(unmatchedKeywords).toEqual([]);
  });

  test("the subjects of commits, as they are now", async () => {
    const repository = makeRepository(SHOP);
    const touch = (path, subject) => commit(repository, subject, { [path]: `${SHOP[path]}\n` });
    const dowse = open(repository);
    const first = async () =>
      (await dowse.json("ask", { question: reportWith("`deliver` loses the letter.") })).files[0];
    touch("shop/sms/send.py", "Announce the weekend promotion");
    expect(await first()).toBe("shop/sms/send.py");
    git(repository, "reset", "--hard", "HEAD~");
    touch("shop/mail/send.py", "Announce the weekend promotion");
    expect(await first()).toBe("shop/mail/send.py");
  });
});

test.each([
  ["Chinese", "结账时崩溃\n调用redeem()时出现错误", "shop/coupons.py#redeem"],
  [
    "German",
    "Absturz an der Kasse\nDie Funktion `nearest` wirft einen Fehler, wenn ich speichere.",
    "shop/rounding.py#nearest",
  ],
  [
    "a link",
    "https://code.invalid/acme/shop/blob/main/shop/coupons.py#L8\nthis is wrong",
    "shop/coupons.py#issue",
  ],
])("a short report in %s gets the code that it names", async (_, question, scope) => {
  const { passages, evidence } = await open(root).json("ask", { question });
  expect(passages[0].scope).toBe(scope);
  expect(evidence).toBeGreaterThan(0.4);
});

test.each([
  "ValueError: coupon has expired",
  "ValueError: invalid discount 1.5",
  "format_price returns 2.50, not 2.49",
  "- [ ] coupon discount is wrong",
  "request context",
  "GET /api/users/list/ returns 500",
])("%s is no part of a form", (line) => {
  for (const before of ["Checkout breaks", "Checkout breaks\n### Environment\nOS: Linux\n"])
    expect(linesOf(`${before}\n${line}`).at(-1).text).toBe(line);
});

test("keywords do not make a report of a question", () => {
  expect(wordingOf("how is a coupon redeemed?", STORY.split(/\W+/)).length).toBe(0);
  expect(wordingOf(STORY).length).toBe(1);
});

test("the title of a bare trace is its error", () => {
  const lines = linesOf('Traceback (most recent call last):\n  File "a.py", line 1, in f\nValueError: bad');
  expect(lines.map(({ part }) => part)).toEqual(["code", "title"]);
});

test.each(["![", "<!--", "<p ", "/-"])("a report full of %s is read in one pass", (opener) => {
  expect(linesOf(`Checkout breaks\n${opener.repeat(45_000)}`)[0].text).toBe("Checkout breaks");
});

test("tests in a source file do not answer for the code beside them", async () => {
  const dowse = open({
    "src/coupon.rs": `fn redeem_coupon(amount: u32) -> u32 {
    amount - 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn redeem_expired_coupon() {
        assert_eq!(super::redeem_coupon(1), 0);
    }
}
`,
  });
  const first = async (question) => (await dowse.json("ask", { question })).passages[0].scope;
  expect(await first("how is an expired coupon redeemed?")).toBe("src/coupon.rs#redeem_coupon");
  expect(await first("which tests redeem an expired coupon?")).toBe(
    "src/coupon.rs#tests.redeem_expired_coupon",
  );
});

test("the command reads a report from standard input, however its lines end", () => {
  const question = reportWith("I suspect `Cart.total`.");
  const given = runCli(["ask", question], { cwd: root });
  expect(given.stdout).toContain("Cart.total");
  expect(runCli(["ask", "-"], { cwd: root, input: `\ufeff${question.replaceAll("\n", "\r\n")}` })).toEqual(
    given,
  );
});

test("a form's headings, checklists and versions are passed over", () => {
  expect(
    linesOf(
      `### Describe the bug\nTotals are wrong\nIt is off by 0.5 in 2 of our 30 shops since 1.2\n${FORM}### Additional context\n    cart.total(step=0.5)`,
    ),
  ).toEqual([
    { text: "Totals are wrong", part: "title" },
    { text: "It is off by 0.5 in 2 of our 30 shops since 1.2", part: "prose" },
    { text: "    cart.total(step=0.5)", part: "code" },
  ]);
});

describe("the default reply", () => {
  const body = Array.from({ length: 30 }, (_, n) => `    row${n} = invoice.lines[${n}]`).join("\n");
  const others = Array.from({ length: 14 }, (_, n) => [`app/m${n}.py`, `def step${n}(invoice):\n${body}\n`]);
  const busy = makeTree({
    ...Object.fromEntries(others),
    "app/tax.py": "def round_invoice_tax(invoice):\n    return round(invoice.tax)\n",
  });
  const question = "how is the tax of an invoice rounded?";

  test("ends where the scores fall off, unless limit asks for more", async () => {
    const dowse = open(busy);
    const usual = await dowse.json("ask", { question, budget: 16_000 });
    expect(usual.passages.map(({ scope }) => scope)).toEqual(["app/tax.py#round_invoice_tax"]);
    expect(usual.files).toHaveLength(10);
    expect((await dowse.json("ask", { question, limit: 1 })).evidence).toBe(usual.evidence);
    expect((await dowse.json("ask", { question, limit: 10, budget: 16_000 })).passages).toHaveLength(10);
  });

  test("stays short when many passages are as good as each other", async () => {
    const text = await open(busy).text("ask", { question: "invoice lines row" });
    expect(text).toContain("Next best:");
    expect(tokensOf(text)).toBeLessThan(1_600);
  });

  test("takes an answer made of tests for weak, and gives only its places", async () => {
    const dowse = open(root);
    const asked = { question: "why does the checkout page break on the weekend?" };
    const { evidence, passages } = await dowse.json("ask", asked);
    expect(evidence).toBeLessThan(0.4);
    expect(passages[0]).toMatchObject({ text: "def test_checkout():", scopeLines: [1, 3] });
    expect(await dowse.text("ask", asked)).toMatch(/^\d places, weak evidence/);
    expect((await dowse.json("ask", { ...asked, path: "tests" })).evidence).toBeGreaterThan(0.4);
  });
});
