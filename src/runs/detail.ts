import { costOfTries, type Cost } from '../graph/cost';
import { differences, type Difference } from '../graph/difference';
import type { Try } from '../graph/entries';
import type { Branch, History } from '../graph/history';
import { effectsBehind, findVisit } from '../graph/lookup';
import { previousVisit, whyItRan, type Reason } from '../graph/why';

export interface CallDetail {
  /** The role or the operation. */
  name: string;
  paid: boolean;
  /** The ref of the node that made the call: the one asked about, or the one that it is a part of. */
  node: string;
  /** As it was sent. A language model's is a `PromptRequest`; the rules' is `{role, model, inputs}`. */
  request: unknown;
  /** Bad ones too. Empty for an operation. */
  tries: Try[];
  cost: Cost;
  ms: number | undefined;
}

export interface NodeDetail {
  ref: string;
  why: Reason[];
  /** The calls behind it. A check can have several, since verdicts are reused; what code works out has none. */
  calls: CallDetail[];
  previous: { branch: string; ref: string; value: unknown; differences: Difference[] } | undefined;
}

export function detailOf(history: History, branch: Branch, address: string): NodeDetail {
  const visit = findVisit(branch, address);
  const calls = new Map<string, CallDetail>();
  for (const { ref, effect } of effectsBehind(branch, visit)) {
    if (!effect || calls.has(effect.call)) continue;
    const { request, tries = [], ms } = history.calls.get(effect.call) ?? {};
    calls.set(effect.call, {
      name: effect.name,
      paid: effect.paid,
      node: ref,
      request,
      tries,
      cost: costOfTries(tries),
      ms,
    });
  }
  const before = previousVisit(history, branch, visit);
  const previous = before && {
    branch: before.branch.id,
    ref: before.visit.ref,
    value: before.visit.value,
    differences: differences(before.visit.value, visit.value),
  };
  return { ref: visit.ref, why: whyItRan(history, branch, visit), calls: [...calls.values()], previous };
}
