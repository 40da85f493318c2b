import { makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { toPage } from "../src/site/convert/to-page.ts";
import { withDocsSite } from "../src/site/of-package.ts";
import { textOf } from "../src/site/request.ts";
import { parseTarget } from "../src/spec.ts";

const root = "https://kiwi.example/docs/";
const convert = (text) => toPage({ url: `${root}guide/a.html`, root, text, isHtml: true });
const fence = "```";

test.each([
  [
    "text as it reads",
    "<p>a_b *c* d[0]&nbsp;&lt;T&gt; is <em>very</em>\n <b>fast</b>",
    "a_b *c* d[0] <T> is very fast",
  ],
  ["text that looks like a heading", "<p># of items<p>```", `\\# of items\n\n\\${fence}`],
  ["a plain heading", '<h2><code>run()</code> it<a class="headerlink" href="#x">#</a></h2>', "## run() it"],
  ["a heading from the title", "<title>Kiwi</title><p>Text", "# Kiwi\n\nText"],
  ["a note's title", '<h1>A</h1><div class="note"><h3>Note</h3><p>B</div>', "# A\n\nNote\n\nB"],
  [
    "the main content",
    "<header>Top</header><nav>Menu</nav><main>Text<script>x()</script></main><p>Legal",
    "Text",
  ],
  ["a book without its index", '<h1>A</h1><div class="indexdiv"><h3>K</h3>kiwi</div>', "# A"],
  ["every article", "<main><article>A</article><article>B</article></main>", "A\n\nB"],
  [
    "a page with no landmarks",
    '<div class="sidebar"><a href="b">B</a></div><p>Text<footer>Legal</footer>',
    "Text",
  ],
  ["prose in a sidebar", '<div class="sidebar">Worth knowing</div>', "Worth knowing"],
  [
    "hidden tabs",
    '<button role="tab">npm</button><div hidden>Install</div><button>Copy</button>',
    "npm\n\nInstall",
  ],
  [
    "highlighted code",
    '<div class="highlight-python"><div><pre><span class="linenos">1</span><span>if</span> a:\n\n    # b</pre></div></div>',
    `${fence}python\nif a:\n\n    # b\n${fence}`,
  ],
  [
    "code with an element for each line",
    '<pre data-language="js"><code><div><div>a</div></div><span class="line">  b<br></span><div>c</div></code></pre>',
    `${fence}js\na\n  b\nc\n${fence}`,
  ],
  [
    "code that holds a fence",
    `<pre>${fence}\na\n${fence}</pre>`,
    `${fence}\`\n${fence}\na\n${fence}\n${fence}\``,
  ],
  [
    "code in a table of line numbers",
    '<table><tr><td class="linenos">1<td><pre>a</pre></table>',
    `${fence}\na\n${fence}`,
  ],
  ["lists", '<ol start="3"><li>a<ul><li>b</ul><li>c</ol>', "3. a\n   - b\n4. c"],
  [
    "a table",
    '<table><caption>Sizes</caption><tr><th>A<th>B<tr><td rowspan="2"><code>x|y</code><td><p>1<p>2<tr><td><tr><td colspan="2">z</table>',
    "Sizes\n\n| A | B |\n| --- | --- |\n| `x\\|y` | 1 2 |\n| `x\\|y` |  |\n| z |  |",
  ],
  ["a table that lays out the page", "<table><tr><td>Side<td><h1>A</h1><p>B</table>", "Side\n\n# A\n\nB"],
  [
    "links",
    '<a href="../b.html#c">B</a>, <a href="#d">D</a>, <a href="e.html"><code>e()</code></a>, <a href="/blog">F</a>',
    "[B](b.md#c), D, `e()`, [F](https://kiwi.example/blog)",
  ],
  [
    "the address of a name only if it is on another host",
    '<a href="/api/e.html"><code>e()</code></a>, <a href="https://other.example/f"><code>f()</code></a>',
    "`e()`, [`f()`](https://other.example/f)",
  ],
  [
    "API entries",
    `<h1>A</h1><dl><dt class="sig" id="k.Cart">class <span class="descclassname">k.</span><span class="descname">Cart</span>(*a)
     <dd>Holds.<dl><dt class="sig" id="k.Cart.add"><span class="descname">add</span>()<dd>Adds.</dl></dl>`,
    "# A\n\n## k.Cart\n`class k.Cart(*a)`\n\nHolds.\n\n### add\n`add()`\n\nAdds.",
  ],
])("it keeps %s", (_, html, markdown) => {
  expect(convert(html).markdown).toBe(`<${root}guide/a.html>\n\n${markdown}\n`);
});

test("an anchor belongs to the heading that it leads to or lies under", () => {
  const html =
    '<h1>A</h1><p id="in-a">Text</p><section id="b"><a name="old"></a><h2>B</h2><p id="in-b">Text</section>';
  expect(convert(html).anchors).toEqual({ "in-a": 0, b: 1, old: 1, "in-b": 1 });
});

test("links count from menus too, and from the page's base", () => {
  const html =
    '<base href="/docs/api/"><nav><a href="x.html#y">X</a><a href="/other">O</a><a href="mailto:a">M</a></nav>';
  expect(convert(html).links).toEqual([`${root}api/x.html`]);
});

test.each([
  [Buffer.from("é"), "text/html", "é"],
  [Buffer.from("é\0").fill(0xe9, 2), "text/html", "é\ufffd"],
  [Buffer.from("\xe9", "latin1"), "text/html; charset=windows-1251", "й"],
  [Buffer.from('<meta charset="koi8-r">\xc1', "latin1"), "text/html", '<meta charset="koi8-r">а'],
  [Buffer.from("\ufeffé", "utf16le"), "text/html; charset=utf-8", "é"],
  [Buffer.from("é"), "text/html; charset=unheard-of", "é"],
])("%j as %s is decoded", async (bytes, type, text) => {
  expect(await textOf(bytes, type)).toBe(text);
});

test.each([
  ["site:Kiwi.example/docs", { url: "https://kiwi.example/docs" }],
  ["site:localhost:8000", { url: "http://localhost:8000/" }],
  ["site:http://kiwi.example/a.html#part", { url: "http://kiwi.example/a.html", snapshot: undefined }],
  ["site:kiwi.example#0123456789ab", { url: "https://kiwi.example/", snapshot: "0123456789ab" }],
])("%s is read", (written, spec) => {
  expect(parseTarget(written)).toMatchObject(spec);
});

test.each([
  "/docs",
  "./docs",
  "file:///docs",
  "ftp://a.example",
  "a b",
  "localhost:/docs",
  "a.example/?page=1",
  "me:hunter2@a.example",
])("site:%s is refused", (address) => {
  expect(() => parseTarget(`site:${address}`)).toThrow(
    expect.objectContaining({ code: "bad_input", message: expect.not.stringContaining("hunter2") }),
  );
});

test.each([
  ["npm:kiwi@1.0.0", { "package.json": '{"homepage":"https://kiwi.example/#top"}' }, "site:kiwi.example"],
  ["npm:kiwi@1.0.0", { "package.json": '{"homepage":"https://github.com/a/kiwi#readme"}' }, undefined],
  ["npm:kiwi@1.0.0", { "package.json": "{" }, undefined],
  [
    "pypi:kiwi@1.0",
    {
      METADATA:
        "Home-page: https://kiwi.example\nProject-URL: Documentation, http://kiwi.example/en/\n\nText",
    },
    "site:http://kiwi.example/en/",
  ],
  [
    "crates:ki-wi@1.0.0",
    { "Cargo.toml": 'package.documentation = "https://docs.rs/ki-wi"' },
    "site:docs.rs/ki-wi/1.0.0/ki_wi/",
  ],
  [
    "crates:kiwi@1.0.0",
    { "Cargo.toml": 'package.documentation = "https://kiwi.example/book"' },
    "site:kiwi.example/book",
  ],
  ["go:kiwi.example/a@v1.0.0", {}, "site:pkg.go.dev/kiwi.example/a@v1.0.0"],
  [
    "maven:a.b:kiwi@1.0",
    {
      "META-INF/maven/a.b/kiwi/pom.xml":
        "<project><scm><url>https://git.example</url></scm><url>https://kiwi.example</url></project>",
    },
    "site:kiwi.example",
  ],
])("%s with %j has its docs at %s", async (name, files, docs) => {
  expect((await withDocsSite(parseTarget(name), { name, folder: makeTree(files) })).docs).toBe(docs);
});
