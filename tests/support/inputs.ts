// Files for tests to open, made from the samples or from a list of dependencies.

import { execFileSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { strFromU8, unzipSync, zipSync } from "fflate";

import { type MadeFile, madeFile } from "./jarlab-page.ts";

const PUBLIC = join(import.meta.dirname, "../../public");
export const FIXTURES = join(import.meta.dirname, "../fixtures");

type Edit = [path: string, old: string, text: string];
type Tree = Record<string, Uint8Array>;
type Call = [from: string, to: string, methods: number];

export function samplePath(name: string): string {
  return join(PUBLIC, "samples", `${name}.jar`);
}

export function sampleClasses(name: string): Tree {
  return unzipSync(readFileSync(samplePath(name)), { filter: (entry) => entry.name.endsWith(".class") });
}

export function archive(name: string, tree: Tree): MadeFile {
  return madeFile(name, zipSync(tree));
}

export function sheetText(workbook: MadeFile): string {
  const parts = Object.entries(unzipSync(workbook.buffer)).filter(([path]) => /sharedStrings|worksheets/.test(path));
  return parts.map(([, bytes]) => strFromU8(bytes)).join();
}

export function writeFolder(folder: string, tree: Tree): string {
  for (const [path, bytes] of Object.entries(tree)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

export function graphFile(calls: Call[]): MadeFile {
  const classes = [...new Set(calls.flatMap(([from, to]) => [from, to]))];
  const ids = new Map(classes.map((name, id) => [name, id]));
  const edges = calls.map(([from, to, methods]) => ({ from: ids.get(from), to: ids.get(to), kind: "association", methods }));
  return madeFile("graph.json", JSON.stringify({ classes, edges }));
}

/** One cycle through `length` classes in five packages, cheapest to cut where it closes. */
export function ring(length: number): MadeFile {
  const name = (index: number) => `ring.part${Math.floor((5 * index) / length)}.C${index}`;
  return graphFile(Array.from({ length }, (_, index) => [name(index), name((index + 1) % length), index + 1 < length ? 2 : 1]));
}

/** Forty classes that all call each other, which takes very long to prove. */
export function thicket(): MadeFile {
  const ids = [...Array(40).keys()];
  return graphFile(ids.flatMap((from) => ids.map((to): Call => [`C${from}`, `C${to}`, 1 + (((from * 41 + to) ** 3 % 1009) % 20)])));
}

/** Builds a project of `tests/fixtures` into `folder`, as Maven would, and gives the project's folder. */
export function builtProject(name: string, folder: string, { framework = "junit5", edits = [] as Edit[] } = {}): string {
  const project = join(folder, name);
  cpSync(join(FIXTURES, name), project, { recursive: true });
  for (const [path, old, text] of edits) writeFileSync(join(project, path), readFileSync(join(project, path), "utf8").replace(old, text));
  const junit = writeFolder(join(folder, "junit"), unzipSync(readFileSync(join(PUBLIC, `runtime/${framework}.zip`))));
  for (const [sources, into] of [["main", "classes"], ["test", "test-classes"]]) {
    const files = globSync(`src/${sources}/java/**/*.java`, { cwd: project });
    execFileSync("javac", ["-g", "-cp", `target/classes:${junit}/*`, "-d", `target/${into}`, ...files], { cwd: project });
  }
  return project;
}
