import { serveSite } from "./support/site.ts";
import { inNewBrowser } from "./bench/visit.ts";
import { TestEditor } from "./support/editor.ts";
const site = await serveSite();
await inNewBrowser(site, async (jarlab) => {
  await jarlab.openSample("Lending library");
  await jarlab.judgeMutants();
  const editor = new TestEditor(jarlab);
  await editor.open("waiveDebt");
  await editor.type("\n @Test void a() { account.waiveDebt(); }");
  await editor.run("judged");
  await jarlab.export("Verdicts as CSV");
  await jarlab.judgeMutants(12000).catch(async () => console.log("HANG", await jarlab.page.locator(".mutants > .toolbar").innerText()));
  console.log(jarlab.faults.map((it) => it.slice(0, 900)));
});
site.close();
