import { expect, test } from "vitest";
import { parseXml, textsAt } from "../src/xml.ts";

test("a sitemap's own locations are read, however they are written", async () => {
  const xml = await parseXml(`<?xml version="1.0"?>
    <s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9">
      <!-- <url><loc>/commented</loc></url> -->
      <s:url><s:loc>/a?b=1&amp;c=&#50;</s:loc><image:image><image:loc>/a.png</image:loc></image:image></s:url>
      <s:url><s:loc><![CDATA[/b[1]]]></s:loc></s:url>
      <s:url><s:loc> /c?unescaped&d </s:loc></s:url>
    </s:urlset>`);
  expect(textsAt(xml, "urlset/url/loc")).toEqual(["/a?b=1&c=2", "/b[1]", "/c?unescaped&d"]);
});

test("a number stays as it was written", async () => {
  expect(textsAt(await parseXml("<version>1.10</version>"), "version")).toEqual(["1.10"]);
});
