import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { archive, builtProject, sheetText } from "../support/inputs.ts";
import { allExports } from "../support/pipeline.ts";
import { expect, test } from "../support/test.ts";
import { inEveryView } from "../support/views.ts";

const [CLASS, FIELD] = ["<img src=x>", "x><img src onerror=alert(1)>"];
/** A class file allows names that Java does not. Each has the length of the one that it replaces. */
const NAMES = { "shop/Basket": CLASS, "signs/Sign": "=1+1+1+1+1", fieldNamedAsAnImageWithError: FIELD, calc: "=1+1", counts: "=1+1+1" };
const renamed = (text: string) => Object.entries(NAMES).reduce((text, [old, name]) => text.replaceAll(old, name), text);

test("hostile names stay text in every view and export", async ({ jarlab, page }) => {
  const project = builtProject("verdicts", test.info().outputPath(), {
    edits: [
      ["src/main/java/shop/Basket.java", "private int pears;", "private int pears; signs.Sign sign;"],
      ["src/main/java/signs/Sign.java", "public String text", "shop.Basket basket; public String text"],
    ],
  });
  const classes = globSync("target/**/*.class", { cwd: project });
  const files = classes.map((path) => [renamed(path), Buffer.from(renamed(readFileSync(join(project, path), "latin1")), "latin1")] as const);
  await jarlab.open(archive(`${FIELD}.zip`, Object.fromEntries(files)));
  await jarlab.runEverything();
  const elements = page.locator("img, main b, main li i");

  await jarlab.show("Mutants");
  await jarlab.button("List").click();
  await page.getByLabel("Search the mutants").fill(".front");
  await jarlab.rows.filter({ hasText: ".front" }).first().click();
  await expect(page.getByRole("region", { name: /^Details of/ })).toContainText(new RegExp(`${FIELD.slice(0, 20)}.*expected: <<b>open</b>> but was: <=2\\+2>`, "s"));
  await expect(jarlab.score).toContainText("<i>no pears</i>");
  await expect(elements).toHaveCount(0);
  await page.getByLabel("Search the mutants").fill("hasApples");
  await jarlab.rows.filter({ hasText: "hasApples" }).filter({ hasText: "survived" }).first().click();
  await page.getByLabel("Why it is equivalent").fill(`=1+1${FIELD}`);
  await jarlab.button("Mark as equivalent").click();
  await page.getByLabel("Search the mutants").fill("");

  for (const selected of [CLASS, NAMES["signs/Sign"]]) {
    await inEveryView(jarlab, selected, async (view) => expect(await elements.count(), view).toBe(0));
  }
  await expect(jarlab.projects).toContainText(FIELD);

  const exports = await allExports(jarlab);
  for (const name of ["Report", "Graph as SVG", "Verdicts as PIT’s XML"]) {
    expect(exports[name], name).toContain("&lt;img");
    expect(exports[name], name).not.toMatch(/<(img|b|i)\b/);
  }
  for (const name of ["Test plan as CSV", "Verdicts as CSV", "selection.csv", "profiles.csv"]) {
    expect(exports[name], name).toContain("=1+1");
    expect(exports[name], name).not.toMatch(/(^|,)"?=/m);
  }
  expect(exports["Test plan as Markdown"]?.replaceAll(/`[^`]*`|\\</g, "")).not.toContain("<img");
  await jarlab.show("Overview");
  const cells = sheetText(await jarlab.export("Test plan as a workbook"));
  expect(cells).toContain("<t>=1+1+1+1+1</t>");
  expect(cells).not.toContain("<f>");
});
