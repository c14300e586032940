// Files that are like a kept project: nothing is deleted or inherited unasked, and the list tells projects apart.

import { AxeBuilder } from "@axe-core/playwright";
import { strFromU8, unzipSync } from "fflate";

import { TestEditor } from "../support/editor.ts";
import { archive, sampleClasses } from "../support/inputs.ts";
import { madeFile } from "../support/jarlab-page.ts";
import { COMPILED, mark, setWeight, showProjects, till, TILL_TEST, zipOf } from "../support/projects.ts";
import { expect, test } from "../support/test.ts";

const handIn = (student: string, name = "homework.zip") => archive(name, { ...sampleClasses("eight-classes"), "author.txt": Buffer.from(student) });

test("a second homework.zip deletes nothing, whatever the answer, and each can be renamed", async ({ jarlab, page }) => {
  const question = page.getByRole("dialog", { name: "A new build, or another project?" });
  await jarlab.open(handIn("Ann"));
  await jarlab.choose([handIn("Ben")]);
  await expect(question).toContainText("homework.zip");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");
  await showProjects(jarlab);
  await expect(jarlab.projects).toHaveCount(1);

  await jarlab.choose([handIn("Ben")]);
  await jarlab.button("Start a separate project").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("homework.zip (2)");
  await jarlab.open(handIn("Cem", "homework-1.a.zip"));
  await jarlab.open(handIn("Cem", "homework-2.b.zip"));
  await jarlab.kept();
  await jarlab.visit();
  const names = jarlab.projects.locator(".name");
  await expect(names).toHaveText(["homework-2.b.zip", "homework-1.a.zip", "homework.zip (2)", "homework.zip"]);

  await jarlab.projects.last().getByRole("button", { name: "Rename" }).click();
  await page.getByLabel("Name of the project").fill("Ann <b>");
  await page.keyboard.press("Enter");
  await expect(jarlab.projects.last()).toContainText(/Ann <b>.*homework\.zip · 8 classes/);
  await jarlab.visit();
  await jarlab.choose([handIn("Ann, mended")]);
  await question.getByRole("radio", { name: "Ann <b>" }).check();
  await jarlab.button("Open as a new build").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ann <b>");
  await showProjects(jarlab);
  await expect(names).toHaveText(["Ann <b>", "homework-2.b.zip", "homework-1.a.zip", "homework.zip (2)", "Ann <b>"]);
  await expect(jarlab.projects.last()).toContainText("earlier build");
});

test("a separate project inherits no mark, edit or setting, and a project's file is listed once, with its name and score", async ({ jarlab, page }) => {
  const homework = (total: string) => zipOf("homework.zip", { "Till.java": till(total), "TillTest.java": TILL_TEST });
  await jarlab.choose([homework("sum + tip")]);
  await expect(jarlab.verdict).toBeVisible(COMPILED);
  await jarlab.runEverything();
  await setWeight(jarlab, "1");
  await mark(jarlab, "survived", "No tips here");
  const editor = new TestEditor(jarlab);
  await jarlab.button("Write a test").or(jarlab.button("Editor")).first().click();
  await editor.type("// Ann's own");
  await expect.poll(async () => Object.keys(unzipSync((await jarlab.saveProject()).buffer))).toContain("edits.json");
  const first = await jarlab.saveProject();

  await jarlab.choose([homework("tip + sum")]);
  await jarlab.button("Start a separate project").click(COMPILED);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("homework.zip (2)");
  const second = unzipSync((await jarlab.saveProject()).buffer);
  expect(Object.keys(second).filter((name) => !name.startsWith("files/")).toSorted()).toEqual(["jarlab-files.json", "project.json"]);
  expect(JSON.parse(strFromU8(second["project.json"] ?? new Uint8Array()))).toEqual(expect.objectContaining({ marks: {}, order: expect.objectContaining({ weighting: null }) as unknown }));

  await showProjects(jarlab);
  const facts = /1 class, 1 test, adequacy [\d.]+%, 1 mark/.exec(await jarlab.projects.last().innerText())?.[0] ?? "the first project's results";
  await jarlab.projects.last().getByRole("button", { name: "Delete" }).click();
  await jarlab.button("Delete for good").click();
  await expect(jarlab.projects).toHaveCount(1);
  await jarlab.open({ ...first, name: "ann.jarlab" });
  await showProjects(jarlab);
  await expect(jarlab.projects.first()).toContainText(facts);
  await jarlab.choose([{ ...first, name: "ann.jarlab" }]);
  await expect(jarlab.remark).toContainText("holds just what your project ann.jarlab holds");
  await showProjects(jarlab);
  await expect(jarlab.projects.locator(".name")).toHaveText(["ann.jarlab", "homework.zip (2)"]);
});

test("a table's project is not listed as one of no classes", async ({ jarlab }) => {
  await jarlab.choose([madeFile("tests.csv", "Test,Calls,Branches,Blocks\nA,1,2,3\nB,4,5,6\n")]);
  await showProjects(jarlab);
  await expect(jarlab.projects).toHaveText([/^tests\.csv.*a table of test profiles · /]);
});

test("a slow processor is not taken for another tab", async ({ context, jarlab, page }) => {
  await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 6 });
  // On any machine, the page is busy for a second after it has asked for its lock.
  await page.evaluate(() => {
    const request = navigator.locks.request.bind(navigator.locks) as (...parts: unknown[]) => Promise<unknown>;
    const slow = (...parts: unknown[]) => {
      const held = request(...parts);
      for (const end = Date.now() + 1000; Date.now() < end; );
      return held;
    };
    Object.assign(navigator.locks, { request: slow });
  });
  await jarlab.open(handIn("Ann"));
  await setWeight(jarlab, "1");
  await expect(jarlab.figure("Cost")).toHaveText("0.5000");
  await jarlab.kept();
  await expect(jarlab.remark).toBeHidden();
  await showProjects(jarlab);
  await expect(jarlab.projects.locator(".name")).toHaveText(["homework.zip"]);
});

test("each tour starts fresh, and keeps what the one before has written", async ({ jarlab, page }) => {
  test.slow();
  const editor = new TestEditor(jarlab);
  const reachExercise = async () => {
    await jarlab.button("take the tour").click();
    for (let stop = 1; stop < 8; stop++) await jarlab.button("Go on").click();
    await expect(editor.mutant).toContainText(/Account\.waiveDebt.*survived/s, { timeout: 120_000 });
    await expect(editor.source).not.toContainText("aWaiverIsNoPayment");
  };
  await jarlab.button("take the tour").click();
  await jarlab.kept();
  await jarlab.visit();
  await reachExercise();
  await jarlab.button("Write it for me").click();
  await editor.run("judged");
  await expect(editor.mutant).toContainText("Killed by AccountTest.aWaiverIsNoPayment");
  await jarlab.kept();
  await jarlab.visit();
  await expect(jarlab.projects).toHaveCount(1);
  await reachExercise();
  await expect(jarlab.button("Write it for me")).toBeEnabled();
  await page.getByLabel("End the tour").click();
  await showProjects(jarlab);
  await expect(jarlab.projects).toHaveCount(2);
});
