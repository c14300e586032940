// Small projects of sources, and the page's list of projects.

import { strToU8 } from "fflate";

import { archive } from "./inputs.ts";
import { type JarlabPage, type MadeFile, madeFile } from "./jarlab-page.ts";

/** For what has to be compiled first. */
export const COMPILED = { timeout: 60_000 };
export const ADD_ZONE = { x: 1100, y: 300 };

export const till = (total: string) => `public class Till { private int sum = 3, tip; public int total() { return ${total}; } }`;
export const TILL_TEST = "import org.junit.*; public class TillTest { @Test public void adds() { Assert.assertEquals(3, new Till().total()); } }";

export function source(name: string, text: string): MadeFile {
  return madeFile(`${name}.java`, text);
}

export function zipOf(name: string, texts: Record<string, string>): MadeFile {
  return archive(name, Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(text)])));
}

export async function showProjects(jarlab: JarlabPage): Promise<void> {
  await jarlab.button("Project").click();
  await jarlab.page.getByRole("link", { name: "All projects" }).click();
}

export async function mark(jarlab: JarlabPage, place: string, note: string): Promise<void> {
  await jarlab.show("Mutants");
  await jarlab.button("List").click();
  await jarlab.rows.filter({ hasText: place }).first().click();
  await jarlab.page.getByLabel("Why it is equivalent").fill(note);
  await jarlab.button("Mark as equivalent").click();
}

export async function setWeight(jarlab: JarlabPage, weight: string): Promise<void> {
  await jarlab.show("Inputs");
  await jarlab.page.getByLabel("Weight of attributes").fill(weight);
  await jarlab.show("Overview");
}

/** Runs the tests. */
export async function outcomes(jarlab: JarlabPage): Promise<string[]> {
  await jarlab.runTests();
  return (await jarlab.testResults<{ tests: { outcome: string }[] }>()).tests.map(({ outcome }) => outcome);
}

export async function addFiles(jarlab: JarlabPage, ...files: MadeFile[]): Promise<void> {
  await jarlab.show("Inputs");
  const [chooser] = await Promise.all([jarlab.page.waitForEvent("filechooser"), jarlab.button("Add files").click()]);
  await chooser.setFiles(files);
}
