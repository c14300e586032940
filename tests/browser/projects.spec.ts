import { readFileSync } from "node:fs";
import { join } from "node:path";

import { strToU8, unzipSync } from "fflate";

import { archive, builtProject, FIXTURES } from "../support/inputs.ts";
import { JarlabPage } from "../support/jarlab-page.ts";
import { allExports, runPipeline } from "../support/pipeline.ts";
import { mark, setWeight } from "../support/projects.ts";
import { sabotage } from "../support/sabotage.ts";
import { contextOptions } from "../support/site.ts";
import { expect, test } from "../support/test.ts";

const BASKET = "src/main/java/shop/Basket.java";

test("a run that a reload breaks off ends as an unbroken one, and its project's file gives the same in a clean profile", async ({ browser, jarlab, page }) => {
  test.slow();
  const unbroken = await runPipeline(jarlab);
  await jarlab.visit();
  await jarlab.deleteProject();

  await jarlab.useWorkers(1);
  await jarlab.openSample("Lending library");
  const testClasses = new Set((JSON.parse(unbroken.Tests ?? "") as { tests: { class: string }[] }).tests.map((it) => it.class.split("$")[0])).size;
  await sabotage(page, "hang", testClasses + 3, 1);
  await jarlab.button("Run everything").click();
  await jarlab.show("Mutants");
  await expect(page.locator("body")).toHaveAttribute("data-sabotaged", "1", { timeout: 60_000 });
  await page.waitForTimeout(2000);
  const soFar = await jarlab.score.getByRole("heading").innerText();
  expect(soFar).toMatch(/^So far the tests kill [1-9]/);
  await jarlab.kept();

  // Until the class library arrives, every verdict on the page is a kept one.
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route(/runtime\/core/, (route) => released.then(() => route.continue()));
  await page.reload();
  await expect(jarlab.score.getByRole("heading")).toHaveText(soFar);
  release(null);
  await jarlab.lastVerdict(60_000);
  expect(await allExports(jarlab)).toEqual(unbroken);

  await mark(jarlab, "survived", "Never differs");
  await setWeight(jarlab, "0.9");
  await expect(jarlab.verdict).toHaveText("proved optimal");
  const [changed, file] = [await allExports(jarlab), await jarlab.saveProject()];
  expect(changed.Report).toContain("Never differs");
  const clean = await browser.newContext(contextOptions);
  const other = new JarlabPage(await clean.newPage(), jarlab.address);
  await other.visit();
  await other.choose([file]);
  expect(await allExports(other)).toEqual(changed);
  expect(other.faults).toEqual([]);
  await clean.close();
});

test("a new build keeps the marks of unchanged methods, and says what has changed", async ({ jarlab, page }) => {
  const first = builtProject("verdicts", test.info().outputPath("first"));
  await jarlab.drop([first]);
  await jarlab.runEverything();
  await mark(jarlab, "hasApples", "We sell them in pairs");
  await mark(jarlab, "countPears", "Nobody counts them");
  await jarlab.kept();

  const rebuilt = builtProject("verdicts", test.info().outputPath(), {
    edits: [
      [BASKET, "private int pears;", "private int pears;\n\nPrice price;"],
      [BASKET, "return apples > 0;", "return apples >= 1;"],
      ["src/main/java/shop/Price.java", "private long cents;", "private long cents; Basket basket;"],
      ["src/test/java/shop/BasketTest.java", 'assertEquals("<b>open</b>", new Sign().text());', "new Sign().text();"],
    ],
  });
  await jarlab.visit();
  await jarlab.drop([rebuilt]);
  await jarlab.button("Open as a new build").click();
  await expect(jarlab.remark).toContainText("Opened as a new build of verdicts");
  await jarlab.runEverything();
  const changes = page.getByRole("region", { name: "Since the earlier build" });
  for (const text of [/The adequacy went from [\d.]+% to/, "A new cycle: Basket, Price", "Kept, in unchanged methods: 1 mark", /new survivors.*Sign\.front/, /1 mark to look at again.*hasApples.*in pairs/]) {
    await expect(changes).toContainText(text);
  }
  await jarlab.show("Mutants");
  await jarlab.score.getByRole("button", { name: "1 equivalent" }).click();
  await expect(jarlab.rows).toContainText(["countPears"]);
  await jarlab.kept();
  await jarlab.visit();
  await expect(jarlab.projects).toContainText([/1 mark/, /2 marks/]);
  await jarlab.drop([first]);
  await expect(jarlab.remark).toContainText("You have opened these files before");
});

test("the kept store of version 1 opens whole, and a newer file or store is left as it is", async ({ jarlab, page }) => {
  const project = builtProject("projects/format-1", test.info().outputPath(), { framework: "junit4" });
  const json = <T>(path: string) => JSON.parse(readFileSync(path, "utf8")) as T;
  const store = json<{ version: number; projects: { id: string }[]; parts: { documents: string[]; bytes: string; index: string } }>(join(FIXTURES, "projects/store-1.json"));
  const files = json<{ files: { path: string }[] }>(join(project, "jarlab-files.json")).files.map(({ path }) => ({ path, bytes: readFileSync(join(project, path.replace("tank/", ""))) }));
  const parts = [
    ...store.parts.documents.map((name) => [name, readFileSync(join(project, name))] as const),
    [store.parts.bytes, Buffer.concat(files.map(({ bytes }) => bytes))] as const,
    [store.parts.index, Buffer.from(JSON.stringify(files.map(({ path, bytes }) => ({ path, size: bytes.length }))))] as const,
  ].map(([name, bytes]) => [name, [...bytes]] as const);
  const name = `jarlab ${new URL(jarlab.address).pathname}`;
  await page.evaluate(
    async ({ name, store, parts }) => {
      indexedDB.deleteDatabase(name);
      const request = indexedDB.open(name, store.version);
      request.onupgradeneeded = () => {
        const [projects, blobs] = [request.result.createObjectStore("projects", { keyPath: "id" }), request.result.createObjectStore("parts")];
        for (const entry of store.projects) {
          projects.put(entry);
          for (const [part, bytes] of parts) blobs.put(new Blob([Uint8Array.from(bytes)]), [entry.id, part]);
        }
      };
      await new Promise((opened) => (request.onsuccess = opened));
    },
    { name, store, parts },
  );
  await jarlab.visit();
  await jarlab.button("tank").click();
  await expect(jarlab.figure("Tests")).toHaveText("3");
  await expect(jarlab.figure("Adequacy")).toHaveText("50%");
  await expect(page.getByRole("region", { name: "Since the earlier build" })).toContainText("1 new survivor");

  const saved = unzipSync((await jarlab.saveProject()).buffer);
  await jarlab.choose([archive("newer.jarlab", { ...saved, "project.json": strToU8('{"jarlab_project": 2}') })]);
  await expect(jarlab.notice).toContainText("saved by a newer version of Jarlab");

  await page.evaluate((name) => new Promise((opened) => (indexedDB.open(name, 1000).onsuccess = () => opened(null))), name);
  await setWeight(jarlab, "1");
  await expect(jarlab.remark).toContainText("a newer version of Jarlab has taken over");
  expect(Buffer.from(unzipSync((await jarlab.download("Save it as a file")).buffer)["verdicts.json"] ?? [])).toEqual(readFileSync(join(project, "verdicts.json")));
});

test("two tabs never write over each other", async ({ context, jarlab }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.kept();
  const second = new JarlabPage(await context.newPage(), jarlab.address);
  await second.visit();
  await second.button("Delete").click();
  await second.button("Delete for good").click();
  await expect(second.notice).toContainText("open in another tab");
  await second.button("eight-classes.jar").click();
  await expect(second.remark).toContainText("open in another tab too");
  await setWeight(second, "1");
  await expect(second.remark).toContainText("kept apart, as eight-classes.jar (copy)");
  await setWeight(jarlab, "0");
  for (const [tab, cost] of [[jarlab, "1.0000"], [second, "0.5000"]] as const) {
    await expect(tab.figure("Cost")).toHaveText(cost);
    await tab.kept();
    await tab.page.reload();
    await expect(tab.figure("Cost")).toHaveText(cost);
  }
  expect(second.faults).toEqual([]);
});

test("a project that does not fit stays in its tab, and is kept once there is room", async ({ context, jarlab, page }) => {
  const [session, origin] = [await context.newCDPSession(page), new URL(jarlab.address).origin];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await jarlab.openSample("Eight classes");
  await setWeight(jarlab, "1");
  await expect(jarlab.remark).toContainText("This project is not saved: this browser’s storage is full");
  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(jarlab.remark).toBeHidden();
  await page.reload();
  await expect(jarlab.figure("Cost")).toHaveText("0.5000");
});
