// Runs untrusted JavaScript in QuickJS, which has no files, network, process or clock. It is a job of the worker, so
// that an endless loop holds up no editor.
import { inspect } from 'node:util';
import { createContext, Script } from 'node:vm';
import imported from '@jitl/quickjs-singlefile-cjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, Scope } from 'quickjs-emscripten-core';
import type { QuickJSContext, QuickJSWASMModule } from 'quickjs-emscripten-core';
import * as z from 'zod';
import { messageOf } from '../../errors';
import { brief } from '../../text';
import { FORMULAS } from './formulas';
import { LIMITS, type Execution, type Program } from './program';

const FILE = 'code';
const MEGABYTE = 2 ** 20;
const PAGE = 2 ** 16;

const TOO_LONG = 'It ran for too long, and was stopped. Look for a loop that never ends.';
const TOO_DEEP = 'It ran out of stack. Look for a recursion that never ends.';
const TOO_MUCH = `It ran out of memory (${LIMITS.megabytes} MB).`;

/** Sets the globals, and gives the function that calls the code. It keeps what it needs before the code can change it. */
const PRELUDE = `(variables, names, host) => {
  const { parse, stringify } = JSON, { getPrototypeOf } = Object, plain = [Object.prototype, Array.prototype, null];
  Object.assign(globalThis, parse(variables), { console: { log() {} } });
  for (const name of parse(names)) globalThis[name] = (...args) => parse(host(name, stringify(args)));
  delete globalThis.Date;
  delete Math.random;
  const checked = (key, value) => {
    const isData = typeof value === 'object'
      ? value === null || plain.includes(getPrototypeOf(value))
      : typeof value === 'number' ? value - value === 0 : typeof value === 'string' || typeof value === 'boolean';
    if (isData) return value;
    throw 'The result must be plain data, but ' + (key ? 'its "' + key + '"' : 'it') + ' is ' + String(value) + '.';
  };
  return (code) => stringify(code(), checked);
}`;

// Node's types lack it.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => object };

// QuickJS's own memory limit misses many small allocations in this build. The size of its whole memory does not.
function load() {
  // Imported from CommonJS, the variant comes wrapped, and options given to the wrapper would be dropped unseen.
  const variant = 'default' in imported ? (imported.default as typeof imported) : imported;
  const pages = { initial: 256, maximum: (LIMITS.megabytes * MEGABYTE) / PAGE };
  const options: object = { wasmMemory: new WebAssembly.Memory(pages) };
  return newQuickJSWASMModuleFromVariant(newVariant(variant, options));
}

let engine: Promise<QuickJSWASMModule> | undefined;

// QuickJS counts steps only between built-in calls, and one call can take minutes. Node's watchdog ends those.
const watched = { context: createContext(), script: new Script('task()') };

const Timeout = z.object({ code: z.literal('ERR_SCRIPT_EXECUTION_TIMEOUT') });

export async function run(program: Program): Promise<Execution> {
  const used = (engine ??= load());
  const quickjs = await used;
  // A call that waited along with this one may have wrecked it.
  if (used !== engine) return run(program);
  let execution: Execution;
  try {
    watched.context.task = () => evaluate(quickjs, program);
    execution = watched.script.runInContext(watched.context, { timeout: LIMITS.seconds * 1000 }) as Execution;
    if (!('error' in execution) || execution.error !== TOO_MUCH) return execution;
  } catch (error) {
    const isLate = Timeout.safeParse(error).success;
    execution = { error: isLate ? TOO_LONG : error instanceof RangeError ? TOO_DEEP : TOO_MUCH };
  }
  // It was stopped in mid-stride, or has grown to its limit.
  engine = undefined;
  return execution;
}

function evaluate(quickjs: QuickJSWASMModule, { code, variables, formulas }: Program) {
  return Scope.withScope((scope): Execution => {
    let polls = 0;
    const runtime = scope.manage(quickjs.newRuntime());
    runtime.setMaxStackSize(LIMITS.stackBytes);
    runtime.setInterruptHandler(() => ++polls > LIMITS.polls);
    const vm = scope.manage(runtime.newContext());
    const text = (value: unknown) => scope.manage(vm.newString(JSON.stringify(value)));
    const prelude = scope.manage(vm.unwrapResult(vm.evalCode(PRELUDE, 'prelude')));
    const names = formulas ? FORMULAS.map(({ name }) => name) : [];
    const given = [text(variables), text(names), scope.manage(formulaCaller(vm))];
    const call = scope.manage(vm.unwrapResult(vm.callFunction(prelude, vm.undefined, given)));

    // On the code's first line, so that errors name its own lines.
    const compiled = scope.manage(vm.evalCode(`(function () {${code}\n})`, FILE, { type: 'global' }));
    const outcome = compiled.error ? compiled : scope.manage(vm.callFunction(call, vm.undefined, compiled.value));
    const execution = outcome.error
      ? { error: describeThrown(vm.dump(outcome.error)) }
      : resultIn(vm.getString(outcome.value));
    return polls > LIMITS.polls ? { error: TOO_LONG } : execution;
  });
}

const formulaCaller = (vm: QuickJSContext) =>
  vm.newFunction('formula', (handle, args) => {
    const called = vm.getString(handle);
    try {
      const result = FORMULAS.find(({ name }) => name === called)?.call(JSON.parse(vm.getString(args)) as unknown[]);
      return vm.newString(JSON.stringify(result));
    } catch (error) {
      return { error: vm.newError({ name: 'TypeError', message: messageOf(error) }) };
    }
  });

/** Half of a surrogate pair cannot be hashed or saved. */
const wellFormed = (text: string) => Buffer.from(text).toString();

function resultIn(json: string): Execution {
  if (json.length > LIMITS.resultCharacters)
    return { error: `The result is over ${LIMITS.resultCharacters} characters long. Return only what the goal asks.` };
  // JSON.stringify escapes a surrogate only if it stands alone.
  const result: unknown = JSON.parse(json.replace(/\\\\|\\ud[89a-f]../g, (found) => (found[1] === 'u' ? '?' : found)));
  return isDeeper(result, LIMITS.resultDepth) ? { error: 'The result is nested too deeply.' } : { result };
}

const isDeeper = (value: unknown, depth: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (depth === 0 || Object.values(value).some((item) => isDeeper(item, depth - 1)));

const Thrown = z.object({ name: z.string(), message: z.string(), stack: z.string().default('') });

function describeThrown(thrown: unknown) {
  const error = Thrown.safeParse(thrown).data;
  // With no memory left, not even an error can be made.
  if (thrown === null || thrown === '' || error?.message === 'out of memory') return TOO_MUCH;
  if (error?.message === 'stack overflow') return TOO_DEEP;
  if (!error) return wellFormed(brief(typeof thrown === 'string' ? thrown : `It threw ${inspect(thrown)}.`, 500));
  const [, line] = new RegExp(`\\b${FILE}:(\\d+)`).exec(error.stack) ?? [];
  return wellFormed(brief(`${line ? `Line ${line}: ` : ''}${error.name}: ${error.message}`, 500));
}
