// Files that join a project, replace some of its files, or leave it.

import { readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { archive, builtProject, graphFile, samplePath, writeFolder } from "../support/inputs.ts";
import { type JarlabPage, madeFile } from "../support/jarlab-page.ts";
import { ADD_ZONE, addFiles, COMPILED, outcomes, setWeight, showProjects, source, till, TILL_TEST, zipOf } from "../support/projects.ts";
import { expect, test } from "../support/test.ts";

const HALF_A_PAIR = '<org><classes><class id="1">A</class><class id="2">B</class></classes><relations><relation><from>1</from><to>2</to><type>association</type></relation></relations></org>';

const files = ({ page }: JarlabPage) => page.getByRole("list", { name: "Files" }).getByRole("listitem");
const compilation = ({ page }: JarlabPage) => page.getByRole("region", { name: "Compilation" });

test("a file that the project has no use for is named and changes nothing, and any input can be removed", async ({ jarlab, page }, info) => {
  await jarlab.drop([builtProject("projects/format-1", info.outputPath(), { framework: "junit4" })]);
  await jarlab.runTests();
  await jarlab.show("Overview");
  const useless = { "notes.pdf": Buffer.from("%PDF-1.7"), "empty.zip": archive("", {}).buffer, "half.xml": Buffer.from(HALF_A_PAIR) };
  const folder = writeFolder(info.outputPath("useless"), useless);
  for (const name of Object.keys(useless)) {
    await jarlab.drop([join(folder, name)], ADD_ZONE);
    await expect(jarlab.notice).toContainText(`${name} was not added`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("format-1");
    await expect(jarlab.figure("Tests")).toHaveText("3");
  }
  await jarlab.drop([join(folder, "notes.pdf"), samplePath("eight-classes")], ADD_ZONE);
  await expect(jarlab.remark).toContainText("notes.pdf was not added");
  await jarlab.show("Inputs");
  await expect(files(jarlab)).toContainText(["format-1", "eight-classes.jar"]);
  await files(jarlab).first().getByRole("button", { name: "Remove" }).click();
  await jarlab.button("Remove from the project").click();
  await expect(files(jarlab)).toHaveCount(1);
  await jarlab.show("Overview");
  await expect(jarlab.figure("Classes")).toHaveText("8");
  await showProjects(jarlab);
  await expect(jarlab.projects).toContainText(["8 classes", /earlier build.*3 tests/]);
});

test("a table that is too large is refused by its size", async ({ jarlab }, info) => {
  const table = join(writeFolder(info.outputPath(), { "huge.csv": new Uint8Array() }), "huge.csv");
  truncateSync(table, 200 << 20);
  await jarlab.choose([table]);
  await expect(jarlab.notice).toContainText(/huge\.csv.*limit.*one data file/);
});

test("a JAR does not replace the graph of a graph file", async ({ jarlab }) => {
  await jarlab.open(graphFile([["A", "B", 1]]));
  await jarlab.drop([samplePath("eight-classes")], ADD_ZONE);
  await expect(jarlab.notice).toContainText("eight-classes.jar was not added. This project’s graph comes from graph.json");
  await expect(jarlab.figure("Classes")).toHaveText("2");
});

test("a source that was edited after its build is compiled, also once files are added to the kept project", async ({ jarlab, page }, info) => {
  const project = builtProject("projects/format-1", info.outputPath(), { framework: "junit4" });
  await jarlab.drop([project]);
  expect(await outcomes(jarlab)).toEqual(["failed", "passed", "passed"]);
  const tank = join(project, "src/main/java/depot/Tank.java");
  writeFileSync(tank, readFileSync(tank, "utf8").replace("return level >= limit;", "return level > limit;"));
  utimesSync(tank, new Date(), new Date(Date.now() + 60_000));
  await jarlab.drop([project]);
  await jarlab.button("Open as a new build").click(COMPILED);
  await expect(page.getByRole("region", { name: "Since the earlier build" })).toContainText("1 changed class: Tank");
  await jarlab.kept();
  await page.reload();
  await addFiles(jarlab, madeFile("eight-classes.jar", readFileSync(samplePath("eight-classes"))));
  await expect(files(jarlab)).toHaveCount(2, COMPILED);
  expect(await outcomes(jarlab)).toEqual(["failed", "failed", "passed"]);
});

test("a mended source replaces its namesake, among refused files and in the open project", async ({ jarlab, page }) => {
  await jarlab.choose([source("Till", till("sum +")), source("TillTest", TILL_TEST)]);
  await expect(compilation(jarlab)).toContainText("They were not opened", COMPILED);
  await jarlab.choose([source("Till", till("tip"))]);
  await expect(jarlab.verdict).toBeVisible(COMPILED);
  await jarlab.choose([source("Till", till("sum"))]);
  await expect(jarlab.remark).toContainText("Opened as a new build", COMPILED);
  expect(await outcomes(jarlab)).toEqual(["passed"]);

  await setWeight(jarlab, "1");
  await jarlab.choose([source("Till", till("4"))]);
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  await addFiles(jarlab, source("Till", till("4")));
  await expect(jarlab.remark).toHaveText(/^The earlier build stays/, COMPILED);
  expect(await outcomes(jarlab)).toEqual(["failed"]);
});

test("a source that stood in for one of an archive gives way to the archive's next build", async ({ jarlab }) => {
  const shop = (total: string) => zipOf("shop.zip", { "src/main/java/Till.java": till(total), "src/test/java/TillTest.java": TILL_TEST });
  await jarlab.choose([shop("tip")]);
  await expect(jarlab.verdict).toBeVisible(COMPILED);
  await addFiles(jarlab, source("Till", till("sum")));
  await expect(files(jarlab)).toHaveCount(2, COMPILED);
  expect(await outcomes(jarlab)).toEqual(["passed"]);
  await jarlab.choose([shop("4")]);
  await jarlab.button("Open as a new build").click(COMPILED);
  await expect(jarlab.remark).toContainText("Opened as a new build");
  expect(await outcomes(jarlab)).toEqual(["failed"]);
});

test("a source folder that is left out neither blocks the project nor counts", async ({ jarlab, page }) => {
  const folder = (name: string, text: string) => ({ [`${name.toLowerCase()}/src/${name}.java`]: text });
  await jarlab.choose([zipOf("shop.zip", { ...folder("Till", till("sum")), ...folder("Cart", "class Cart {}"), ...folder("Draft", "class Draft {") })]);
  await jarlab.button("Open without shop.zip!/draft/src").click(COMPILED);
  await expect(jarlab.figure("Classes")).toHaveText("2", COMPILED);
  await jarlab.show("Inputs");
  const role = (name: string) => page.getByLabel(`Role of shop.zip!/${name}/src`);
  await role("draft").selectOption("sources");
  await expect(compilation(jarlab)).toContainText("Draft.java", COMPILED);
  await expect(role("draft")).toHaveValue("ignored");
  await role("cart").selectOption("ignored");
  await jarlab.show("Overview");
  await expect(jarlab.figure("Classes")).toHaveText("1", COMPILED);
});

test("only a JAR that holds the missing package joins refused sources", async ({ jarlab }) => {
  const needy = source("Till", "class Till { org.apache.commons.cli.Options options; }");
  for (const [jar, classes] of [["eight-classes", "8"], ["commons-cli", "1"]] as const) {
    await jarlab.choose([needy]);
    await expect(compilation(jarlab)).toContainText("No file holds org.apache.commons.cli", COMPILED);
    await jarlab.drop([samplePath(jar)]);
    await expect(jarlab.figure("Classes")).toHaveText(classes, COMPILED);
    await expect(compilation(jarlab)).toBeHidden();
  }
});

test("on a phone the first screen, the header and Inputs fit, and no word is broken", async ({ jarlab, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const misfits = () =>
    page.evaluate(() => {
      const [walker, found] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), [] as string[]];
      while (walker.nextNode()) {
        for (const word of walker.currentNode.textContent?.matchAll(/\w+/g) ?? []) {
          const range = new Range();
          range.setStart(walker.currentNode, word.index);
          range.setEnd(walker.currentNode, word.index + word[0].length);
          const boxes = [...range.getClientRects()];
          if (new Set(boxes.map(({ top }) => top)).size > 1 || boxes.some(({ right }) => right > innerWidth)) found.push(word[0]);
        }
      }
      return found;
    });
  expect(await misfits()).toEqual([]);
  await jarlab.openSample("Lending library");
  await jarlab.show("Inputs");
  await expect(files(jarlab)).toHaveCount(4);
  expect(await misfits()).toEqual([]);
});
