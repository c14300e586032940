import type { JarlabPage } from "./jarlab-page.ts";

/** Every view and pane by its address, with something that shows only once it has its contents. */
const VIEWS = {
  "overview?": ".next-steps li >> visible=true",
  "order?": ".step",
  "graph?": "[data-node]",
  "matrix?": "canvas",
  "compare?": ".charts polyline",
  "classes?": ".rows tbody tr",
  "dependencies?": ".rows tbody tr",
  "tests?": ".rows tbody tr >> visible=true",
  "tests?tests=coverage": ".covered",
  "tests?tests=settings": "textarea",
  "mutants?": ".mutated .lines",
  "mutants?pane=list": ".diff",
  "mutants?pane=weak-spots": ".card li",
  "mutants?pane=classes": ".partition",
  "mutants?pane=matrix": "canvas",
  "mutants?pane=editor": ".cm-content",
  "mutants?pane=settings": "fieldset",
  "selection?": ".ground svg",
  "selection?selection=tests": ".rows tbody tr",
  "selection?selection=curves": ".charts polyline",
  "selection?selection=export": "textarea",
  "selection?selection=settings": "textarea",
  "class?": ".cards .fate",
  "inputs?": "select",
  "projects?": ".project-list li",
};

/** Shows each in turn, with a class selected, on a project for which everything has run. */
export async function inEveryView({ page }: JarlabPage, selected: string, look: (view: string) => Promise<void>): Promise<void> {
  for (const [view, contents] of Object.entries(VIEWS)) {
    await page.evaluate((hash) => (location.hash = hash), `#/${view}&class=${encodeURIComponent(selected)}`);
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    await page.locator(`main ${contents}`).first().waitFor({ state: "attached" });
    await look(view);
  }
}
