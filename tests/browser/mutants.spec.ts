import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";
import { Ajv } from "ajv";
import { unzipSync } from "fflate";
import { schema } from "mutation-testing-report-schema";

import { builtProject, samplePath, writeFolder } from "../support/inputs.ts";
import type { JarlabPage } from "../support/jarlab-page.ts";
import { sabotage } from "../support/sabotage.ts";
import { expect, test } from "../support/test.ts";

const SCORE = "S = killed / (mutants − equivalent) = 7 / (11 − 0) = 63.6%";

const details = (page: Page) => page.getByRole("region", { name: /^Details of/ });
const row = (jarlab: JarlabPage, text: string) => jarlab.rows.filter({ hasText: text });
const formula = (jarlab: JarlabPage) => jarlab.score.locator(".formula");

async function openBasket(jarlab: JarlabPage): Promise<string> {
  const project = builtProject("verdicts", test.info().outputPath());
  await jarlab.drop([project]);
  await jarlab.chooseFamilies("Member swaps");
  await jarlab.button("List").click();
  await expect(jarlab.rows).toHaveCount(11);
  return project;
}

test("from a drop to the score, each survivor's reason, and the exports", async ({ jarlab, page }) => {
  const project = await openBasket(jarlab);
  await jarlab.judgeMutants();
  await expect(formula(jarlab)).toHaveText(SCORE);
  await expect(jarlab.rows.locator(".fate")).toContainText([/survived/, /survived/, /not covered/, /not covered/, /timeout/, /timeout/, /killed/]);
  await jarlab.button("1 test left out").click();
  await expect(jarlab.score.getByRole("listitem")).toContainText(["BasketTest.failsAnyway"]);
  await page.keyboard.press("Escape");

  for (const [place, text] of [
    ["hasPears", "No test reaches it"],
    ["hasApples", "Both members always held the same value"],
    ["countPears", "In BasketTest.counts, pears was 5 and apples was 3."],
    ["eatApples:30", "It timed out in BasketTest.eats"],
    ["countApples", /Killed by BasketTest\.counts.*expected: <3> but was: <5>.*Reached by 1 test/s],
  ] as const) {
    await row(jarlab, place).click();
    await expect(details(page)).toContainText(text);
  }
  await expect(details(page).locator(".diff code")).toHaveText(["return apples;", "return pears;"]);
  const jar = unzipSync((await jarlab.download("Save it as a JAR")).buffer);
  const isChanged = (path: string) => !readFileSync(join(project, "target/classes", path)).equals(jar[path] ?? Buffer.of());
  expect(["shop/Basket.class", "shop/Price.class", "signs/Sign.class"].filter(isChanged)).toEqual(["shop/Basket.class"]);
  await page.goBack();
  await expect(details(page)).toContainText("It timed out");

  await jarlab.score.getByRole("button", { name: "2 not covered" }).click();
  await expect(jarlab.rows).toContainText(["Basket.hasPears:26", "Sign.back:17"]);
  await page.getByLabel("Search the mutants").fill("SIGN calc");
  await expect(jarlab.rows).toHaveCount(1);

  expect((await jarlab.export("Verdicts as CSV")).buffer.toString()).toContain(",shop.Basket,countApples,14,1,apples,pears,killed,");
  const xml = await jarlab.export("Verdicts as PIT’s XML");
  expect([xml.name, xml.buffer.toString().match(/detected="true"/g)?.length]).toEqual(["mutations.xml", 7]);
  const report = await jarlab.mutationReport();
  const validate = new Ajv({ formats: { uri: true } }).compile(schema);
  expect(validate(report), JSON.stringify(validate.errors)).toBe(true);
  const tests = new Map(Object.values(report.testFiles ?? {}).flatMap((file) => file.tests.map(({ id, name }) => [id, name])));
  const killed = Object.values(report.files).flatMap((file) => file.mutants).find(({ location }) => location.start.line === 14);
  expect(killed?.killedBy?.map((id) => tests.get(id))).toEqual(["shop.BasketTest#counts"]);
});

test("an equivalent mutant leaves the denominator, and its mark outlives a run for the kill matrix", async ({ jarlab, page }) => {
  await openBasket(jarlab);
  await jarlab.judgeMutants();
  await row(jarlab, "hasApples").click();
  await page.getByLabel("Why it is equivalent").fill("We sell them in pairs");
  await jarlab.button("Mark as equivalent").click();
  await expect(formula(jarlab)).toContainText("7 / (11 − 1) = 70%");
  await jarlab.show("Overview");
  await expect(page.locator(".stages")).toContainText(/Adequacy\s*70%\s*7 of 10 mutants killed/);
  await jarlab.show("Mutants");

  await jarlab.button("Scores and partitions").click();
  await expect(jarlab.rows).toContainText([/Basket.*71\.4%/, /Sign.*66\.6%/, /Price/]);
  await jarlab.button("Operator").click();
  await row(jarlab, "Method mutation").click();
  await expect(details(page).locator(".formula")).toContainText("1 / (1 − 0) = 100%");

  await jarlab.button("Kill matrix").click();
  await sabotage(page, "hang", 0, Infinity);
  await jarlab.button("Compute the full matrix").click();
  await expect(jarlab.button("Compute the full matrix")).toHaveCount(0);
  await jarlab.button("Cancel").click();
  await expect(formula(jarlab)).toContainText("7 / (11 − 1) = 70%");
  await jarlab.kept();
  await page.reload();
  await expect(formula(jarlab)).toContainText("7 / (11 − 1) = 70%");
  await jarlab.button("Resume").click();
  await jarlab.lastVerdict();
  await expect(formula(jarlab)).toContainText("7 / (11 − 1) = 70%");
  expect((await jarlab.export("Verdicts as CSV")).buffer.toString()).toMatch(/,equivalent,.*We sell them in pairs/);
  const [test, column] = [await page.locator(".names.down").getByTitle("counts").boundingBox(), await page.locator(".names.across").getByTitle("Basket").boundingBox()];
  await page.mouse.move((column?.x ?? 0) + 5, (test?.y ?? 0) + 5);
  await expect(page.locator(".caption")).toHaveText("BasketTest.counts kills Basket.<init>:9, apples → pears");
  await page.mouse.down();
  await page.mouse.up();
  await expect(details(page)).toContainText("Killed by BasketTest.counts");

  await jarlab.button("List").click();
  await row(jarlab, "hasApples").click();
  await expect(page.getByLabel("Why it is equivalent")).toHaveValue("We sell them in pairs");
  await jarlab.button("Remove the mark").click();
  await expect(formula(jarlab)).toHaveText(SCORE);
});

test("partitions say where mutants come from, and the settings choose among them", async ({ jarlab, page }) => {
  await openBasket(jarlab);
  await jarlab.button("Scores and partitions").click();
  await expect(details(page).locator(".partition")).toContainText([/int.*8 references × 1 other = 8 mutants.*apples.*pears/]);
  await row(jarlab, "Price").click();
  await expect(details(page)).toContainText("no two of its private members have the same type");

  const answer = jarlab.score.getByRole("heading");
  await jarlab.button("Settings").click();
  await page.getByLabel("Method mutation").uncheck();
  await expect(answer).toHaveText("There are 10 mutants, in 2 of 3 classes.");
  await page.getByRole("checkbox", { name: "shop.Basket" }).uncheck();
  await expect(answer).toHaveText("There are 2 mutants, in 1 of 2 classes.");
  await page.getByLabel("Mutate only").fill("Trolley");
  await page.keyboard.press("Tab");
  await expect(jarlab.notice).toContainText('No class of the application matches the target "Trolley"');
  await page.getByLabel("Mutate only").fill("Price");
  await page.keyboard.press("Tab");
  await expect(answer).toHaveText("There are no mutants, and so no score.");
  await expect(jarlab.button("Judge the mutants")).toBeDisabled();
  await jarlab.show("Overview");
  await jarlab.runEverything();
  await expect(page.getByRole("region", { name: "What to do next" })).toContainText("nothing shows that the tests would notice a fault");
});

test("each family has its score, and each operator its sentence and its reasons", async ({ jarlab, page }) => {
  await jarlab.drop([builtProject("verdicts", test.info().outputPath())]);
  await jarlab.show("Mutants");
  await expect(jarlab.score).toContainText("There are 33 mutants");
  await jarlab.button("Settings").click();
  await page.getByText("13 of 13 operators").click();
  await expect(page.getByRole("listitem").filter({ hasText: "(JID)" })).toContainText("Leaves a field at 0, false or null. int limit = 10; → int limit;");
  await jarlab.judgeMutants();
  await expect(jarlab.score.locator(".families button")).toHaveText([/Member swaps 63\.6%/, /Object-oriented \d/, /Classic \d/]);

  await expect(jarlab.score.locator(".member-score")).toHaveText(/Attribute and method mutants\s*63\.6%\s*7 of 11 mutants killed/);

  await jarlab.score.getByRole("button", { name: "Object-oriented" }).click();
  await expect(jarlab.rows).toHaveCount(5);
  await row(jarlab, "pears → made static").click();
  await expect(details(page).locator(".diff code")).toHaveText(["private int pears;", "private static int pears;"]);
  await expect(details(page)).toContainText(/Has all instances share a private field.*Write a test with two instances/s);
  await jarlab.score.getByRole("button", { name: "Classic" }).click();
  await row(jarlab, "hasApples").filter({ hasText: "other boundary" }).click();
  await expect(details(page)).toContainText("Whenever a test reached it, the two values differed.");
});

test("the list needs neither tests nor the Java runtime, and a run without tests says what to add", async ({ jarlab, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await jarlab.choose([samplePath("lending-library")]);
  await jarlab.show("Mutants");
  await expect(details(page).locator(".diff")).toContainText("Disassembly");
  expect(requests.filter((url) => url.includes("runtime"))).toEqual([]);
  await expect(jarlab.judgeMutants()).rejects.toThrow("There are no tests");
  await expect(page.getByRole("region", { name: "The source with its mutants" })).toContainText("Only an outline");
  await jarlab.button("List").click();
  await expect(jarlab.rows.first()).toContainText("not judged yet");
});

test("125,000 mutants keep only their visible rows in the document", async ({ jarlab, page }) => {
  const range = (length: number, text: (index: number) => string) => Array.from({ length }, (_, index) => text(index)).join("\n");
  const source = `class Wide { ${range(101, (index) => `private int f${index};`)} ${range(1250, (index) => `int m${index}() { return f${index % 101}; }`)} }`;
  const folder = writeFolder(test.info().outputPath("wide"), { "Wide.java": Buffer.from(source) });
  execFileSync("javac", ["Wide.java"], { cwd: folder });
  await jarlab.drop([folder]);
  await jarlab.show("Mutants");
  await jarlab.button("List").click();
  // Each method has 100 swaps and one changed result, and the table has a heading.
  await expect(page.getByRole("table")).toHaveAttribute("aria-rowcount", String(1250 * 101 + 1));
  expect(await jarlab.rows.count()).toBeLessThan(25);
  await page.getByRole("region", { name: "Mutants", exact: true }).evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await expect(jarlab.rows.last()).toContainText("Wide.m1249:");
  await page.getByLabel("Search the mutants").fill("m777: f100");
  await expect(jarlab.rows).toHaveText([/Wide\.m777:\d+f70 → f100/]);
});

test("a worker that dies is replaced, and a mutant on which they keep dying is not killed", async ({ jarlab, page }) => {
  await jarlab.useWorkers(1);
  await openBasket(jarlab);
  await sabotage(page, "die", 1, 1);
  await jarlab.judgeMutants();
  await expect(page.locator("body")).toHaveAttribute("data-sabotaged", "1");
  await expect(formula(jarlab)).toHaveText(SCORE);

  await sabotage(page, "die", 1, Infinity);
  await jarlab.judgeMutants();
  await expect(formula(jarlab)).toContainText("0 / (11 − 0) = 0%");
  await expect(jarlab.score).toContainText("9 not judged");
});

test("a run can be paused and resumed, or cancelled with what it has", async ({ jarlab, page }) => {
  await jarlab.useWorkers(1);
  await openBasket(jarlab);
  await sabotage(page, "hang", 1, 1);
  await jarlab.startJudging();
  await expect(jarlab.runStatus).toHaveText(/^Judged [1-9] of 11 mutants/);
  // The clean run alone settles some.
  const judged = /\d/.exec(await jarlab.runStatus.innerText())?.[0];
  await jarlab.button("Cancel").click();
  await expect(jarlab.runStatus).toHaveText(`Cancelled after ${judged} of 11 mutants.`);

  // With no task ever ended, a run that began afresh would have no verdict.
  await sabotage(page, "hang", 0, 1);
  await jarlab.button("Judge the mutants").click();
  await jarlab.button("Pause").click();
  await expect(jarlab.runStatus).toHaveText(`Paused after ${judged} of 11 mutants.`);
  await expect(jarlab.score).toContainText(`So far the tests kill 0 of ${judged} mutant`);
  await jarlab.button("Resume").click();
  await jarlab.lastVerdict();
  await expect(formula(jarlab)).toHaveText(SCORE);

  await jarlab.button("Settings").click();
  await jarlab.button("Discard the verdicts").click();
  await expect(jarlab.score).toContainText("There are 11 mutants");
});

test("verdicts outlast a change of operators or targets, a run without them, and a reload", async ({ jarlab, page }) => {
  const answer = jarlab.score.getByRole("heading");
  await openBasket(jarlab);
  await jarlab.judgeMutants();
  await jarlab.button("Settings").click();
  for (const target of ["Trolley", "Price", ""]) {
    await page.getByLabel("Mutate only").fill(target);
    await page.keyboard.press("Tab");
    await expect(target === "Trolley" ? jarlab.notice : answer).toContainText({ Trolley: "Trolley", Price: "no mutants" }[target] ?? "7 of 11");
  }
  await jarlab.chooseFamilies("Member swaps", "Object-oriented");
  await expect(jarlab.runStatus).toHaveText("Judged so far: 11 of 16 mutants.");
  await expect(answer).toHaveText("So far the tests kill 7 of 11 mutants.");

  await jarlab.chooseFamilies("Object-oriented");
  await jarlab.button("Judge the mutants").click();
  await jarlab.lastVerdict();
  await expect(answer).toHaveText(/of 5 mutants/);
  await jarlab.kept();
  await page.reload();
  await expect(answer).toHaveText(/of 5 mutants/);
  await jarlab.chooseFamilies("Member swaps");
  await expect(formula(jarlab)).toHaveText(SCORE);
  await expect(jarlab.button("Judge again")).toBeVisible();
  await expect(jarlab.remark).toBeHidden();
});

test("at the size of a phone nothing scrolls sideways, and a long change shows where its sides differ", async ({ jarlab, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const source = `class Span { static long between(long a, long b, long c, long d) { return a; } static long between(long a, long b, long c) { return b; }
    long length() { return between(1, 2, 3, 4); } }`;
  const folder = writeFolder(test.info().outputPath("span"), { "Span.java": Buffer.from(source) });
  execFileSync("javac", ["Span.java"], { cwd: folder });
  await jarlab.openSample("Lending library");
  await expect(page.getByRole("region", { name: "The costliest stubs" })).toBeVisible();
  expect(await page.locator(".overview").evaluate((view) => view.scrollWidth - view.clientWidth)).toBe(0);

  await page.setViewportSize({ width: 1100, height: 700 });
  await jarlab.drop([folder]);
  await expect(jarlab.figure("Classes")).toHaveText("1");
  await jarlab.show("Mutants");
  await jarlab.button("List").click();
  const ends = row(jarlab, "→ between").locator("code > span:not(.shared)");
  await expect(ends).toHaveText(["long, long)", "long)"]);
  expect(await ends.evaluateAll((all) => all.map((end) => end.scrollWidth - end.clientWidth))).toEqual([0, 0]);
});
