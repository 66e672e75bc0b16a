// The protocol's three kinds of breakpoint, and its account of a stop.
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import type { Breakpoint } from '../runs/stepping/breakpoints';
import type { Stop } from '../runs/stepping/cursor';
import type { Stepper } from '../runs/stepping/stepper';
import { EVENTS, onEvent, onName, onPromptLine } from '../runs/stepping/triggers';

export const EXCEPTION_FILTERS: Dap.ExceptionBreakpointsFilter[] = Object.entries(EVENTS).map(
  ([filter, { label, usual }]) => ({
    filter,
    label,
    default: usual,
    supportsCondition: true,
    conditionDescription: 'For example: round > 0',
  }),
);

const DESCRIPTIONS: Partial<Record<Stop['reason'], string>> = { goto: 'Paused on selection', pause: 'Paused' };
const REASONS = { name: 'function breakpoint', prompt: 'breakpoint', event: 'exception' };

export function describeStop({ reason, hits }: Stop): Dap.StoppedEvent['body'] {
  const hit = hits.find(({ effect }) => effect === 'fault') ?? hits[0];
  if (!hit) return { reason, description: DESCRIPTIONS[reason] };
  const { kind, label } = hit.breakpoint.trigger;
  const isFault = hit.effect === 'fault';
  return {
    reason: REASONS[kind],
    description: isFault ? 'Faulty breakpoint' : (label ?? `Paused on ${hit.text}`),
    text: hit.text,
    hitBreakpointIds: hits.map(({ breakpoint }) => breakpoint.id),
  };
}

export class BreakpointRequests {
  /** What the client was last told is wrong with each. */
  private readonly told = new WeakMap<Breakpoint, string | undefined>();

  constructor(private readonly stepper: Stepper) {}

  inSource({ source: { path = '' }, breakpoints = [] }: Dap.SetBreakpointsArguments) {
    const wanted = breakpoints.map((one) => ({ ...one, trigger: onPromptLine(path, one.line) }));
    return this.set(`file ${path}`, wanted);
  }

  byName({ breakpoints }: Dap.SetFunctionBreakpointsArguments) {
    const wanted = breakpoints.map((one) => ({ ...one, trigger: onName(one.name.trim()) }));
    return this.set('names', wanted);
  }

  onEvents({ filters, filterOptions = [] }: Dap.SetExceptionBreakpointsArguments) {
    const all = [...filters.map((filterId) => ({ filterId })), ...filterOptions];
    const wanted = all.map((one) => ({ ...one, trigger: onEvent(one.filterId) }));
    return this.set('events', wanted);
  }

  /** A breakpoint on a node is in doubt until the run has such a node. */
  changed() {
    return this.stepper.breakpoints.all
      .filter((breakpoint) => this.told.get(breakpoint) !== this.messageOf(breakpoint))
      .map((breakpoint) => this.tell(breakpoint));
  }

  private set(...wanted: Parameters<Stepper['breakpoints']['set']>) {
    return { breakpoints: this.stepper.breakpoints.set(...wanted).map((breakpoint) => this.tell(breakpoint)) };
  }

  private messageOf({ fault, trigger }: Breakpoint) {
    const { course } = this.stepper;
    return fault ?? trigger.doubt?.(course.hasBegun ? course.walk : undefined);
  }

  private tell(breakpoint: Breakpoint): Dap.Breakpoint {
    const message = this.messageOf(breakpoint);
    this.told.set(breakpoint, message);
    return { id: breakpoint.id, verified: message === undefined, message, line: breakpoint.trigger.source?.line };
  }
}
