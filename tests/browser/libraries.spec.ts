import { readFileSync } from "node:fs";

import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { strToU8 } from "fflate";

import { samplePath, writeFolder } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { COMPILED, outcomes, showProjects, zipOf } from "../support/projects.ts";
import { ONE_FILE } from "../support/site.ts";
import { expect, test } from "../support/test.ts";

const coordinates = (name: string) => `<groupId>org.lib</groupId><artifactId>${name}</artifactId><version>1.0</version>`;
const needs = (name: string) => `<dependencies><dependency>${coordinates(name)}</dependency></dependencies>`;
const pom = (name: string, rest = "") => `<project>${coordinates(name)}${rest}</project>`;
const TILL = "public class Till { Object options = new org.apache.commons.cli.Options(); }";
const TEST = `public class TillTest { @org.junit.Test public void starts() { assert new Till().options != null && new java.io.File("out").isDirectory(); } }`;

/** The build names `starter`, which only brings `options`. */
function repository(folder: string, pathOf: (name: string) => string): string {
  const files = {
    "starter-1.0.pom": strToU8(pom("starter", needs("options"))),
    "starter-1.0.jar": readFileSync(samplePath("eight-classes")),
    "options-1.0.pom": strToU8(pom("options")),
    "options-1.0.jar": readFileSync(samplePath("commons-cli")),
    "unused-1.0.jar": readFileSync(samplePath("lending-library")),
  };
  return writeFolder(test.info().outputPath(folder), Object.fromEntries(Object.entries(files).map(([file, bytes]) => [`${pathOf(file.replace(/-.*/, ""))}/${file}`, bytes])));
}

const mavens = () => repository(".m2", (name) => `repository/org/lib/${name}/1.0`);
const shop = (name: string) => ({ "pom.xml": pom(name, needs("starter")), "src/main/java/Till.java": TILL, "src/test/java/TillTest.java": TEST });
const panelOf = (page: Page) => page.getByRole("region", { name: "Compilation" });

test("a chosen repository gives only what is needed, which is remembered, and can be deleted without harm", async ({ jarlab, page }) => {
  const project = writeFolder(test.info().outputPath("shop"), Object.fromEntries(Object.entries(shop("shop")).map(([path, text]) => [path, strToU8(text)])));
  writeFolder(project, { "out/.git/HEAD": strToU8("") });
  await jarlab.drop([project]);
  await expect(panelOf(page)).toContainText("org.lib:starter:1.0", COMPILED);
  await page.getByText("How to find that folder").click();
  expect((await new AxeBuilder({ page }).include(".compilation").analyze()).violations).toEqual([]);

  // No test can work the browser's own dialog, so it answers with the handle of a dropped folder.
  await page.evaluate(() => {
    const answer = (event: DragEvent) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const handle = (event.dataTransfer?.items[0] as unknown as { getAsFileSystemHandle(): unknown }).getAsFileSystemHandle();
      Object.assign(window, { showDirectoryPicker: () => handle });
    };
    addEventListener("drop", answer, { capture: true, once: true });
  });
  await jarlab.drop([mavens()]);
  await page.mouse.move(300, 300);
  await jarlab.button("Choose the repository").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("shop", COMPILED);
  await expect(page.getByText("Your repository gave 2 libraries")).toBeVisible();
  await jarlab.kept();

  await jarlab.visit();
  await jarlab.choose([zipOf("other.zip", shop("other"))]);
  await expect(jarlab.figure("Classes")).toHaveText("1", COMPILED);
  await expect(panelOf(page)).toBeHidden();

  await showProjects(jarlab);
  await page.getByText("This browser remembers 2 libraries").click();
  await expect(page.getByRole("list", { name: "Remembered libraries" }).getByRole("listitem")).toHaveText([/org.lib:options:1.0\d+ kB/, /org.lib:starter:1.0/]);
  await jarlab.button("Delete all").click();
  await jarlab.button("Delete all for good").click();
  await expect(page.getByText("This browser remembers")).toBeHidden();
  await jarlab.visit();
  await jarlab.button("shop").click();
  expect(await outcomes(jarlab)).toEqual(["passed"]);
});

test("a module that lacks a library is named beside every result, until Gradle's cache gives it", async ({ jarlab, page }) => {
  await page.evaluate(() => Object.assign(window, { showDirectoryPicker: undefined }));
  await jarlab.choose([
    zipOf("mall.zip", {
      "pom.xml": pom("mall", "<packaging>pom</packaging><modules><module>core</module><module>till</module></modules>"),
      "core/pom.xml": pom("core"),
      "core/src/main/java/Core.java": "public class Core {}",
      "till/pom.xml": pom("till", needs("starter")),
      "till/src/main/java/Till.java": TILL,
    }),
  ]);
  await expect(panelOf(page).getByRole("alert")).toContainText("do not compile: till.", COMPILED);
  await expect(panelOf(page).locator(".place")).toContainText("Till.java");
  await jarlab.button("Dismiss").click();
  for (const view of ["Order", "Tests", "Mutants", "Selection", "Overview"]) {
    await jarlab.show(view);
    await expect(page.getByRole("note")).toContainText("leave out what does not compile: till.");
  }
  const report = await jarlab.saveProject("Save the report as HTML");
  expect(report.buffer.toString().match(/leave out what does not compile: till/g)).toHaveLength(5);

  await jarlab.button("Show why").click();
  const choose = async (folder: string) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), jarlab.button("Choose the repository").click()]);
    await chooser.setFiles(folder);
  };
  await choose(writeFolder(test.info().outputPath("photos"), { "a.jar": strToU8("") }));
  await expect(jarlab.notice.first()).toContainText("photos has nothing that this project lacks");
  await choose(repository(".gradle", (name) => `caches/modules-2/files-2.1/org.lib/${name}/1.0/5e1f`));
  await expect(jarlab.figure("Classes")).toHaveText("2", COMPILED);
  await expect(panelOf(page)).toBeHidden();
});

test("the one file takes a built project's libraries from a dropped repository, and remembers them", async ({ context }) => {
  await context.setOffline(true);
  const jarlab = new JarlabPage(await context.newPage(), ONE_FILE);
  const built = (name: string) =>
    writeFolder(test.info().outputPath(name), {
      "pom.xml": strToU8(pom(name, needs("starter"))),
      "target/app.jar": readFileSync(samplePath("lending-library")),
      "target/app-tests.jar": readFileSync(samplePath("lending-library-tests")),
    });
  await jarlab.visit();
  await jarlab.drop([built("first")]);
  await expect(panelOf(jarlab.page)).toContainText("org.lib:starter:1.0. Tests may fail");
  await jarlab.drop([mavens()]);
  await expect(jarlab.page.getByText("Your repository gave 2 libraries")).toBeVisible();

  await jarlab.visit();
  await jarlab.drop([built("second")]);
  await expect(jarlab.figure("Classes")).toHaveText("19");
  await jarlab.show("Inputs");
  await expect(jarlab.page.getByLabel(/Role of .*options-1.0.jar/)).toHaveValue("library");
  expect(jarlab.faults).toEqual([]);
});
