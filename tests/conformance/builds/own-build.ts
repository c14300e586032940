// Runs a project's own build on a copy, and keeps its report in the cache.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import type { ReportedTest } from "../reports.ts";
import { gradleFor } from "./gradle.ts";
import { maven } from "./maven.ts";
import type { Attempt, BuildTool } from "./tools.ts";

/** Another JDK would not help. */
const UNREACHABLE = /Could not (resolve|find|transfer)|could not be resolved|was not found|could not read/;

export interface OwnBuild {
  /** The tool and its JDK. */
  title: string;
  /** What failed, other than tests. */
  failures: string[];
  /** By the folder of their module. */
  tests: Record<string, ReportedTest[]>;
}

/** It takes out of the build's copy what cannot be had here and does not affect the tests, such as a plugin for publishing. */
const patchOf = (project: string): string[] => [`${project}.patch`].filter((file) => existsSync(file));

/** In the cache. Its name changes with the project's files. */
export function workFolder(project: string): string {
  const hash = createHash("sha256").update(process.env.BUILD_JDK ?? "");
  const files = [...globSync(join(project, "**")).sort(), ...patchOf(project)];
  for (const file of files.filter((it) => statSync(it, { throwIfNoEntry: false })?.isFile())) hash.update(file.slice(project.length)).update(readFileSync(file));
  return join(process.env.CACHE ?? "", "builds", `${basename(project)}-${hash.digest("hex").slice(0, 8)}`);
}

function fetchOn(jdk: string, tool: BuildTool, project: string, work: string): { attempt: Attempt; failures: string[] } {
  const attempt = { folder: join(work, "copies", jdk, basename(project)), work, jdk };
  cpSync(project, attempt.folder, { recursive: true, verbatimSymlinks: true });
  for (const patch of patchOf(project)) execFileSync("patch", ["--strip=1", "--binary", "--input", patch], { cwd: attempt.folder });
  return { attempt, failures: tool.fetch(attempt) };
}

function build(project: string, work: string): OwnBuild {
  const hasScript = globSync("{build,settings}.gradle{,.kts}", { cwd: project }).length > 0;
  const tool = existsSync(join(project, "pom.xml")) ? maven : hasScript ? gradleFor(project) : undefined;
  if (!tool) return { title: "no tool", failures: ["The folder has neither a pom.xml nor a Gradle script."], tests: {} };
  const tries = [];
  for (const jdk of process.env.BUILD_JDK ? [process.env.BUILD_JDK] : tool.jdks) {
    const fetched = fetchOn(jdk, tool, project, work);
    tries.push(fetched);
    if (fetched.failures.every((it) => UNREACHABLE.test(it))) break;
  }
  const { attempt, failures } = tries.reduce((best, next) => (next.failures.length < best.failures.length ? next : best));
  const title = `${tool.name} on Java ${attempt.jdk}${patchOf(project).length > 0 ? ", patched" : ""}`;
  const offline = tool.test(attempt);
  // The failure with the network is the cause of the one without.
  return { title, failures: offline.length > 0 ? [...failures, ...offline] : [], tests: tool.reports(attempt) };
}

export function ownBuild(project: string, work: string): OwnBuild {
  const kept = join(work, "build.json");
  if (process.env.REBUILD || !existsSync(kept)) {
    rmSync(work, { recursive: true, force: true });
    mkdirSync(work, { recursive: true });
    try {
      writeFileSync(kept, JSON.stringify(build(project, work)));
    } catch (error) {
      return { title: "its tool", failures: [String(error)], tests: {} };
    } finally {
      rmSync(join(work, "copies"), { recursive: true, force: true });
    }
  }
  return JSON.parse(readFileSync(kept, "utf8")) as OwnBuild;
}
