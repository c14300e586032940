import { manual } from "../../site/build/manual.ts";
import { writeFolder } from "../support/inputs.ts";
import { expectWorkingManual } from "../support/manual.ts";
import { VIEWPORT } from "../support/site.ts";
import { expect, test } from "../support/test.ts";

test("Help opens the manual, which the page does not load and which fits a phone", async ({ jarlab, page }) => {
  expect(await page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/manual-")).length)).toBe(0);
  const tab = await jarlab.openManual();
  await expect(tab.locator("script")).toHaveCount(0);
  await tab.setViewportSize({ width: 360, height: 640 });
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  await tab.setViewportSize(VIEWPORT);
  await expectWorkingManual(tab);
});

test("the build refuses a broken link, and a page that the index leaves out", () => {
  const index = "# Manual\n\n| Page |\n|---|\n| [A](a.md) |\n";
  const render = (text: string, others = {}) => {
    const files = Object.entries({ "README.md": index, "a.md": `# A\n\n## The \`x\` option\n\n${text}`, ...others });
    return manual(writeFolder(test.info().outputPath("docs"), Object.fromEntries(files.map(([name, text]) => [name, Buffer.from(text)]))));
  };
  expect(render("[Here](#the-x-option)")).toContain('<a href="#a/the-x-option">Here</a>');
  for (const address of ["#missing", "README.md#the-x-option", "b.md", "../README.md"]) {
    expect(() => render(`[There](${address})`)).toThrow(`docs/a.md links to ${address}`);
  }
  expect(() => render("![Picture](missing.png)")).toThrow("missing.png");
  expect(() => render("<script></script>")).toThrow("raw HTML");
  expect(() => render("", { "b.md": "# B" })).toThrow("lists b.md");
});
