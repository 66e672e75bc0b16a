import { inputError } from '../../errors';
import { vsiBench, vsiBenchDebiased } from './vsi-bench';

export const BENCHMARKS = [vsiBench, vsiBenchDebiased];

export function findBenchmark(name: string) {
  const found = BENCHMARKS.find((benchmark) => benchmark.name === name.toLowerCase());
  if (found) return found;
  throw inputError(`There is no benchmark "${name}".`, `Choose from ${BENCHMARKS.map((one) => one.name).join(', ')}.`);
}
