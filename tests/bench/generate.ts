// Writes the sources of a layered Java program: generate.ts CLASSES FOLDER
//
// A class calls six others. Most are earlier ones, in its package or any package below; a few are later
// ones in its own package, which puts most packages into one cycle. One class in five extends another.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_SIZE = 100;
const METHODS = 4;
const CALLED_CLASSES = 6;

const [total, folder] = [Number(process.argv[2]), process.argv[3] ?? "."];

let state = 1;
/** From 0 to below `limit`, by Park and Miller's generator. */
function draw(limit: number): number {
  state = (state * 48271) % 2147483647;
  return state % Math.max(limit, 1);
}

function packageOf(index: number): string {
  const number = Math.floor(index / PACKAGE_SIZE);
  return `generated.layer${Math.floor(number / 25)}.part${number}`;
}

function nameOf(index: number): string {
  return `${packageOf(index)}.Unit${index}`;
}

function source(index: number): string {
  const first = index - (index % PACKAGE_SIZE);
  const earlier = () => first + draw(index - first);
  const supplier = (chance: number) => {
    if (chance < 10) return Math.min(index + draw(first + PACKAGE_SIZE - index), total - 1);
    return chance < 65 ? earlier() : draw(index);
  };
  const parent = index > first && draw(5) === 0 ? ` extends ${nameOf(earlier())}` : "";
  const suppliers = Array.from({ length: CALLED_CLASSES }, () => supplier(draw(100)));
  const fields = suppliers.map((other, slot) => `  private ${nameOf(other)} field${slot};`);
  const methods = Array.from({ length: METHODS }, (_, method) => {
    const calls = suppliers.flatMap((other, slot) => (draw(2) ? [` + field${slot}.work${other}_${draw(METHODS)}(value)`] : []));
    return `  public int work${index}_${method}(int value) { return value${calls.join("")}; }`;
  });
  return [`package ${packageOf(index)};`, `public class Unit${index}${parent} {`, ...fields, ...methods, "}"].join("\n");
}

for (let index = 0; index < total; index++) {
  const directory = join(folder, ...packageOf(index).split("."));
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, `Unit${index}.java`), source(index));
}
