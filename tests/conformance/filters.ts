// Gives exported filters to the real tools, and compares what they report with what Jarlab said they would run.
// Arguments: the JUnit console's JAR, Jupiter's version, and the suites' folders.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, globSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { ROOT } from "./hotspot.ts";
import { readReport } from "./reports.ts";

type Tool = "maven" | "gradle" | "junit";

interface Selection {
  tests: string[];
  selected: string[];
  filters: Record<Tool, { text: string; runs: string[] }>;
}

const [consoleJar = "", jupiter = "", ...suites] = process.argv.slice(2);
const SUREFIRE_VERSION = "3.5.4";

function select(project: string, options: string[]): Selection {
  const output = execFileSync(join(ROOT, "target/release/jarlab"), ["select", "--json", "--no-repository", ...options], { cwd: project, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
  return JSON.parse(output) as Selection;
}

/** The classes are compiled already, so each build only runs them. */
function writeBuilds(project: string, usesPlatform: boolean): void {
  const libraries = globSync("target/dependency/*.jar", { cwd: project }).filter((jar) => !basename(jar).startsWith("junit-3"));
  const frameworks = usesPlatform ? [`org.junit.jupiter:junit-jupiter:${jupiter}`, `org.junit.vintage:junit-vintage-engine:${jupiter}`] : ["junit:junit:4.13.2"];
  const dependency = ([group, artifact, version]: string[]) => `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
  const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>jarlab</groupId><artifactId>filters</artifactId><version>1</version>
    <dependencies>${frameworks.map((it) => dependency(it.split(":"))).join("")}</dependencies>
    <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>${SUREFIRE_VERSION}</version><configuration>
      <reportsDirectory>reports</reportsDirectory><jvm>${process.env.JAVA_HOME}/bin/java</jvm>
      <additionalClasspathElements>${libraries.map((jar) => `<element>${join(project, jar)}</element>`).join("")}</additionalClasspathElements>
    </configuration></plugin></plugins></build></project>`;
  writeFileSync(join(project, "pom.xml"), pom);
  const classPath = ["target/test-classes", "target/classes", ...libraries, consoleJar];
  writeFileSync(join(project, "class-path"), classPath.join(":"));
  writeFileSync(join(project, "settings.gradle"), "");
  const build = `plugins { id 'jvm-toolchains'; id 'java-base' }
    tasks.register('test', Test) {
      ${usesPlatform ? "useJUnitPlatform()" : "useJUnit()"}
      testClassesDirs = files('target/test-classes')
      classpath = files(${classPath.map((path) => `'${path}'`).join(", ")})
      reports.junitXml.required = false
      reports.html.required = false
      outputs.upToDateWhen { false }
      // Its own report has a row's title instead of its method.
      def report = new File(mkdir('reports'), 'TEST-gradle.xml')
      afterTest { test, result -> report << '<testcase name="' + test.name + '" classname="' + test.className + '"/>' }
    }`;
  writeFileSync(join(project, "build.gradle"), build);
}

/** As the page tells the user to call them. */
const COMMANDS: Record<Tool, string> = {
  maven: 'maven --batch-mode surefire:test "$(cat maven-tests.txt)"',
  gradle: "xargs gradle --offline --no-daemon test < gradle-tests.txt",
  junit: `java -jar '${consoleJar}' execute --class-path "$(cat class-path)" --reports-dir reports @junit-tests.txt`,
};

/** The reports spell parameters in several ways, so they are left out. Only the console picks rows, so only there are their numbers compared. */
function comparable(id: string, tool: Tool): string {
  return id.replace(/[([ ].*/s, "") + (tool === "junit" ? (/(\[\d+\])+$/.exec(id)?.[0] ?? "") : "");
}

function reported(project: string, tool: Tool): string[] {
  rmSync(join(project, "reports"), { recursive: true, force: true });
  // A test that fails here has still run.
  const run = spawnSync("bash", ["-c", COMMANDS[tool]], { cwd: project, encoding: "utf8", maxBuffer: 1 << 30 });
  writeFileSync(join(project, `${tool}.log`), run.stdout + run.stderr);
  return globSync(join(project, "reports/TEST-*.xml")).flatMap(readReport).map((test) => `${test.class}#${test.name}`);
}

function difference(these: string[], those: string[]): string[] {
  const left = Map.groupBy(those, (name) => name);
  return these.filter((name) => left.get(name)?.pop() === undefined);
}

let differences = 0;
for (const suite of suites) {
  const project = join(ROOT, "target/conformance/filters", basename(suite));
  rmSync(project, { recursive: true, force: true });
  cpSync(suite, project, { recursive: true });
  const { tests } = select(project, [suite, "--export-profiles", "profiles.csv"]);
  writeBuilds(project, globSync("target/dependency/junit-3*", { cwd: project }).length === 0);
  // Between them, the thirds of a small suite have each of its tests beside neighbours that are left out.
  const third = (offset: number) => ["--budget", "1", ...tests.filter((_, index) => index % 3 === offset).flatMap((test) => ["--pin", test])];
  for (const options of tests.length < 100 ? [0, 1, 2].map(third) : [["--budget", "30%"]]) {
    const { selected, filters } = select(project, ["profiles.csv", ...options]);
    for (const tool of ["maven", "gradle", "junit"] as const) {
      writeFileSync(join(project, `${tool}-tests.txt`), filters[tool].text);
      const [said = [], ran = []] = [filters[tool].runs, reported(project, tool)].map((ids) => ids.map((id) => comparable(id, tool)));
      const wrong = [...difference(said, ran).map((name) => `did not run: ${name}`), ...difference(ran, said).map((name) => `also ran: ${name}`)];
      console.log(`${basename(suite)}, ${tool}: ${selected.length} selected, ${said.length} announced, ${ran.length} ran, ${wrong.length} differ`);
      for (const line of wrong.slice(0, 20)) console.log(`  ${line}`);
      differences += wrong.length;
    }
  }
}
process.exitCode = differences > 0 ? 1 : 0;
