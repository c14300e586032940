// Runs `mvn test`.

import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { readReport } from "../reports.ts";
import { type Attempt, type BuildTool, install, runBuild, trustOptions } from "./tools.ts";

const LINTERS = ["animal.sniffer", "checkstyle", "cpd", "enforcer", "formatter", "impsort", "jacoco", "license", "maven.gitcommitid", "maven.buildNumber", "maven.javadoc", "modernizer", "pmd", "rat", "sort", "spotbugs", "spotless.check", "spotless.apply", "spring-javaformat", "fmt", "cyclonedx"];
const REPORTS = "**/surefire-reports/**/TEST-*.xml";
/** With one of these, Surefire would not start the JVM that it is told to. */
const FORK_SETTINGS = /<(forkCount|forkMode|jvm|test)>[^<]*<\/\1>/g;

function mvn(attempt: Attempt, options: string[], network: "online" | "offline"): string[] {
  // Only Maven Central is asked: every other repository is an empty folder.
  const settings = join(attempt.work, "settings.xml");
  writeFileSync(settings, `<settings><mirrors><mirror><id>none</id><mirrorOf>*,!central</mirrorOf><url>file://${attempt.work}/none</url></mirror></mirrors></settings>`);
  const program = join(install("maven", process.env.MAVEN_VERSION ?? "", "--no-deps"), "bin/mvn");
  const common = ["--batch-mode", "--no-transfer-progress", "--fail-never", "--global-settings", settings, "-Dmaven.test.failure.ignore", ...LINTERS.map((it) => `-D${it}.skip`)];
  const log = runBuild(attempt, ["env", `MAVEN_OPTS=-XX:TieredStopAtLevel=1 ${trustOptions().join(" ")}`, program, ...common, ...options, "test"], network);
  const failures = log.match(/^\[ERROR\] (Failed to execute goal|The build could not read).*/gm) ?? [];
  return failures.length > 0 || log.includes("BUILD SUCCESS") ? [...failures] : [/^\[ERROR\].*/m.exec(log)?.[0] ?? log];
}

export const maven: BuildTool = {
  name: "Maven",
  jdks: ["21", "25", "17", "11", "8"],

  // Surefire fetches its provider only on its way to running tests. So it gets that far, and then starts a JVM that does nothing.
  fetch(attempt) {
    const idle = join(attempt.work, "idle/bin/java");
    mkdirSync(dirname(idle), { recursive: true });
    writeFileSync(idle, "#!/bin/sh\n", { mode: 0o755 });
    const poms = globSync(join(attempt.folder, "**/pom.xml")).map((file) => [file, readFileSync(file, "latin1")] as const);
    for (const [file, text] of poms) writeFileSync(file, text.replace(FORK_SETTINGS, ""), "latin1");
    const failures = mvn(attempt, [`-Djvm=${idle}`, "-DforkCount=1", "-Dtest=*#noSuchMethod", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"], "online");
    for (const [file, text] of poms) writeFileSync(file, text, "latin1");
    for (const file of globSync(join(attempt.folder, REPORTS))) rmSync(file);
    return failures.filter((it) => !it.includes("maven-surefire-plugin"));
  },

  test: (attempt) => mvn(attempt, ["--offline"], "offline"),

  reports({ folder }) {
    // TestNG writes a second report of each test.
    const files = globSync(REPORTS, { cwd: folder }).filter((file) => !file.includes("/junitreports/"));
    const modules = Map.groupBy(files, (file) => file.replace(/[^/]*\/surefire-reports\/.*/, ""));
    return Object.fromEntries([...modules].map(([module, reports]) => [module, reports.flatMap((file) => readReport(join(folder, file)))]));
  },
};
