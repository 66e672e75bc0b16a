import { inputError } from '../../errors';
import { cvBench } from './cv-bench';
import { mindCube } from './mindcube';
import { mmsiBench } from './mmsi-bench';
import { omniSpatial } from './omnispatial';
import { ownTable } from './own-table';
import { spBench } from './spbench';
import { stiBench } from './sti-bench';
import { vsiBench, vsiBenchDebiased } from './vsi-bench';

export const BENCHMARKS = [
  vsiBench,
  vsiBenchDebiased,
  stiBench,
  mmsiBench,
  mindCube,
  omniSpatial,
  spBench,
  cvBench,
  ownTable,
];

export function findBenchmark(name: string) {
  const found = BENCHMARKS.find((benchmark) => benchmark.name === name.toLowerCase());
  if (found) return found;
  throw inputError(`There is no benchmark "${name}".`, `Choose from ${BENCHMARKS.map((one) => one.name).join(', ')}.`);
}
