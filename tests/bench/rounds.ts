// Repeats a race in which the runners take turns.

import { median } from "./visit.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** A runner that takes longer runs once. */
const MOST_REPEATED_SECONDS = 300;

/** Each runner gives its seconds. This gives their medians. */
export async function medians<Name extends string>(runners: Record<Name, () => number | Promise<number>>): Promise<Record<Name, number>> {
  const times = Object.entries<() => number | Promise<number>>(runners).map(([name, run]) => ({ name, run, seconds: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { run, seconds } of times) {
      if ((seconds[0] ?? 0) < MOST_REPEATED_SECONDS) seconds.push(await run());
    }
  }
  return Object.fromEntries(times.map(({ name, seconds }) => [name, median(seconds)])) as Record<Name, number>;
}

export async function secondsOf(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

export function geometricMean(values: number[]): string {
  return (values.reduce((product, value) => product * value) ** (1 / values.length)).toFixed(2);
}
