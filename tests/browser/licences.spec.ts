import { expect, test } from "../support/test.ts";

test("the licences cover the class library, the bundled libraries, the samples, the crates and the editor", async ({ jarlab }) => {
  await jarlab.openSample("Eight classes");
  await jarlab.button("Open").click();
  const parts = (await jarlab.licences()).split(/^={100}$/m);
  const textsOf = (name: string) => parts.filter((_, index) => index % 2 === 0 && parts[index - 1]?.includes(`\n${name}`)).join();
  for (const [name, words] of [
    ["OpenJDK", '"CLASSPATH" EXCEPTION'],
    ["junit-4", "Eclipse Public License - v 1.0"],
    ["junit-jupiter-api-6", "Eclipse Public License - v 2.0"],
    ["hamcrest", "BSD"],
    ["mockito-core", "MIT License"],
    ["assertj-core", "Version 2.0, January 2004"],
    ["byte-buddy", "INRIA"],
    ["lombok", "The Project Lombok Authors"],
    ["commons-cli.jar", "Apache Commons CLI"],
    ["commons-cli.jar", "Version 2.0, January 2004"],
    ["junit-pioneer.jar", "Eclipse Public License"],
    ["leptos ", "MIT"],
    ["@codemirror/view ", "MIT"],
    ["lzma-rust2 ", "Apache License"],
  ] as const) {
    expect(textsOf(name), name).toContain(words);
  }
  // Only the command line has it.
  expect(textsOf("clap ")).toBe("");
});
