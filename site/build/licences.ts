// Gathers the licences of everything that ships, from the very JARs, crates and npm packages that went into the build.

import { execFileSync } from "node:child_process";
import { globSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { unzipSync } from "fflate";

import { filesIn, ROOT } from "./files.ts";

interface Component {
  name: string;
  texts: string[];
}

interface Crate {
  name: string;
  version: string;
  source: string | null;
  license: string | null;
  repository: string | null;
  authors: string[];
  manifest_path: string;
}

const LICENCE_FILE = /(^|\/)(un)?(licen[cs]e|notice|copying|copyright)[^/]*(?<!\.class|\.java|\.rs)$|^META-INF\/licenses\/./i;
const MANIFEST = "META-INF/MANIFEST.MF";

const INTRODUCTION = `Jarlab includes the work of others, under the licences below.

Tests run on OpenJDK 25's class library, unchanged (source: https://github.com/openjdk/jdk25u), and on
JUnit (source: https://github.com/junit-team). Sources are compiled by OpenJDK's javac. Lombok, Mockito, AssertJ, Objenesis and Byte Buddy
are bundled, the last without the folder META-INF/versions. The samples include Apache Commons CLI and the libraries that its
tests need. The WebAssembly modules hold the Rust crates that are listed here, and parts of Rust's standard
library (MIT or Apache-2.0; source: https://github.com/rust-lang/rust). The editor is CodeMirror.
The machine's compressor follows the algorithm of zlib, by Jean-loup Gailly and Mark Adler (zlib licence; source: https://zlib.net). It is not zlib itself.
`;

function jars(): Component[] {
  const packs = filesIn(join(ROOT, "public/runtime"), ["*.zip"]);
  const packed = packs.flatMap(([, pack]) => Object.entries(unzipSync(pack, { filter: ({ name }) => name.endsWith(".jar") })));
  const found = [...packed, ...filesIn(join(ROOT, "public/samples"), ["**/*.jar"])].map(([path, jar]) => {
    const read = (filter: (name: string) => boolean) => Object.values(unzipSync(jar, { filter: ({ name }) => filter(name) })).map((bytes) => Buffer.from(bytes).toString());
    return { name: basename(path), texts: read((name) => LICENCE_FILE.test(name)), manifest: read((name) => name === MANIFEST).join() };
  });
  // A JAR may only name its licence, whose text another one has.
  const apache = found.flatMap(({ texts }) => texts).filter((text) => /^\s*Apache License\s+Version 2\.0/.test(text)).slice(0, 1);
  return found.map(({ name, texts, manifest }) => ({ name, texts: texts.length === 0 && /^Bundle-License: "?Apache-2\.0/m.test(manifest) ? apache : texts }));
}

function crates(): Component[] {
  const cargo = (line: string) => execFileSync("cargo", [...line.split(" "), "--locked", "--offline"], { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });
  const tree = cargo("tree --package jarlab-web --target wasm32-unknown-unknown --edges normal,no-proc-macro --prefix none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(cargo("metadata --format-version 1 --filter-platform wasm32-unknown-unknown")) as { packages: Crate[] };
  return packages
    .filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`))
    .map(({ name, version, license, repository, authors, manifest_path }) => {
      const folder = dirname(manifest_path);
      const files = globSync("*", { cwd: folder }).filter((file) => LICENCE_FILE.test(file) && statSync(join(folder, file)).isFile());
      const texts = files.toSorted().map((file) => readFileSync(join(folder, file), "utf8"));
      if (texts.length === 0 && !license) throw new Error(`The crate ${name} states no licence.`);
      const statement = [`Licensed under ${license}. Its package holds no copy of that text.`, ...authors, repository].filter(Boolean).join("\n");
      return { name: `${name} ${version} (${license ?? "see below"})`, texts: texts.length > 0 ? texts : [statement] };
    });
}

function npmPackage(folder: string): Component {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
  const texts = filesIn(folder, ["[Ll][Ii][Cc]*"]).map(([, text]) => text.toString());
  if (texts.length === 0) throw new Error(`The package ${name} holds no licence.`);
  return { name: `${name} ${version} (${license})`, texts };
}

/** Each text stands once, under everything that it covers. `packages` are the folders of those from npm. */
export function licences(packages: string[]): string {
  const openjdk = { name: "OpenJDK", texts: [readFileSync(join(ROOT, "public/runtime/openjdk-licences.txt"), "utf8")] };
  const covered = new Map<string, Set<string>>();
  for (const { name, texts } of [openjdk, ...jars(), ...crates(), ...packages.map(npmPackage)]) {
    for (const text of texts.map((text) => text.replaceAll("\r", "").trimEnd())) covered.set(text, (covered.get(text) ?? new Set()).add(name));
  }
  const rule = "=".repeat(100);
  const sections = [...covered].map(([text, names]) => [rule, ...names, rule, "", text, ""].join("\n"));
  // The byte order mark settles the encoding where a server names none.
  return `\ufeff${[INTRODUCTION, ...sections].join("\n")}`;
}
