import { strToU8, unzipSync } from "fflate";

import { archive, sheetText } from "../support/inputs.ts";
import { type MadeFile, madeFile } from "../support/jarlab-page.ts";
import { expect, test } from "../support/test.ts";

const RELATIONS = `<org><classes><class id="1">Till</class><class id="2">Cart</class></classes><relations>
  <relation><from>1</from><to>2</to><type>association</type></relation>
  <relation><from>2</from><to>1</to><type>Association</type></relation>
</relations></org>`;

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
