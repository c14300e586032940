import { strFromU8, strToU8, unzipSync } from "fflate";

import { archive, graphFile } from "../support/inputs.ts";
import { type MadeFile, madeFile } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

const RELATIONS = `<org><classes><class id="1">Till</class><class id="2">Cart</class></classes><relations>
  <relation><from>1</from><to>2</to><type>association</type></relation>
  <relation><from>2</from><to>1</to><type>Association</type></relation>
</relations></org>`;

function sheetText(workbook: MadeFile): string {
  const parts = Object.entries(unzipSync(workbook.buffer)).filter(([path]) => /sharedStrings|worksheets/.test(path));
  return parts.map(([, bytes]) => strFromU8(bytes)).join();
}

/** `workbook`, with other cells in its first sheet. */
function refilled(workbook: MadeFile, rows: string[][]): MadeFile {
  const cells = (row: string[]) => row.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join("");
  const sheet = `<worksheet><sheetData>${rows.map((row) => `<row>${cells(row)}</row>`).join("")}</sheetData></worksheet>`;
  return archive("shop.xlsx", { ...unzipSync(workbook.buffer), "xl/worksheets/sheet1.xml": strToU8(sheet) });
}

test("the plan and the graph export in every format", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  for (const [title, name, content] of [
    ["Test plan as CSV", "test-plan.csv", "int sum(A)"],
    ["Test plan as a workbook", "test-plan.xlsx", "int sum(A)"],
    ["Test plan as Markdown", "test-plan.md", "proved optimal"],
    ["Graph as SVG", "graph.svg", "A → G: association, stubbed"],
    ["Graph as DOT", "graph.dot", "digraph"],
    ["Graph as JSON", "graph.json", '"aggregation"'],
  ] as const) {
    const file = await jarlab.export(title);
    expect(file.name).toBe(`eight-classes-${name}`);
    expect(name.endsWith("xlsx") ? sheetText(file) : file.buffer.toString()).toContain(content);
  }
});

test("an exported graph loads again to the same result, loose or zipped", async ({ jarlab, page }) => {
  const result = async () => {
    const figures = await page.locator(".figures").innerText();
    await jarlab.show("Order");
    return [figures, await jarlab.order.allInnerTexts()];
  };
  await jarlab.openSample("Apache Commons CLI");
  const [before, json] = [await result(), await jarlab.export("Graph as JSON")];
  for (const file of [json, archive("graph.zip", { "data/graph.json": json.buffer })]) {
    await jarlab.open(file);
    expect(await result()).toEqual(before);
  }
});

test("an XML file opens with its workbook, and alone it asks for it", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  const xml = madeFile("shop.txt", RELATIONS);
  const workbook = refilled(await jarlab.export("Test plan as a workbook"), [
    ["Name", "attrDeps", "methodDeps"],
    ["Till", "null", "{methodDeps:{Cart:4}}"],
    ["Cart", "null", '{"methodDeps":{"Till":1}}'],
  ]);
  await jarlab.choose([xml]);
  await expect(jarlab.notice).toContainText(/shop\.txt.*workbook/);
  await jarlab.open(xml, workbook);
  await expect(jarlab.figure("Cost")).toHaveText("0.1768");
});

test("hostile names stay text in every view and export", async ({ jarlab, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await jarlab.open(graphFile([[markup, "=1+1", 1], ["=1+1", markup, 2]]));
  await jarlab.node(markup).click();
  for (const view of ["Overview", "Graph", "Order", "Matrix", "Classes", "Dependencies"]) {
    await jarlab.show(view);
    await expect(jarlab.inspector.getByRole("heading", { level: 2 })).toHaveText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  }
  expect((await jarlab.export("Graph as SVG")).buffer.toString()).not.toContain("<img");
  expect((await jarlab.export("Test plan as CSV")).buffer.toString()).not.toMatch(/(^|,)"?=/m);
  const cells = sheetText(await jarlab.export("Test plan as a workbook"));
  expect(cells).toContain("<t>=1+1</t>");
  expect(cells).not.toContain("<f>");
});
