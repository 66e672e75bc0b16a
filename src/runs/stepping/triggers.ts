// What a breakpoint can be set on.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { AGENT_OPERATIONS, AGENTS } from '../../agents/registry';
import { CheckValue, passes } from '../../graph/verdict';
import { unique } from '../../lists';
import { PromptRequest } from '../../models/model';
import { operationsFor } from '../../operations/registry';
import { errorIn } from '../../operations/toolbox';
import { templatePath } from '../../prompts/files';
import { readText } from '../../storage/files';
import { templatesOf } from '../execute';
import type { Walk } from './course';
import type { Outlook } from './outlook';
import { hasValue, isPending, type Place } from './places';

export interface Trigger {
  kind: 'name' | 'prompt' | 'event';
  /** Says what has happened, if it applies to a place. */
  test(place: Place, outlook: () => Outlook): string | undefined;
  /** Why it may never apply. */
  doubt?(walk: Walk | undefined): string | undefined;
  label?: string | undefined;
  source?: { path: string; line: number };
}

const calledAt = ({ calls }: Place, name: string) => calls.some(({ effect }) => effect?.name === name);

/** A role or an operation, before its call; else a node's id, ref or kind, once it has its value. */
export function onName(name: string): Trigger {
  const calls = unique(
    [...AGENTS.flatMap(({ roles }) => roles), ...operationsFor({ detector: 'auto' }), ...AGENT_OPERATIONS].map(
      (one) => one.name,
    ),
  );
  const isNode = ({ visit }: Place) => !calls.includes(name) && [visit?.id, visit?.ref, visit?.kind].includes(name);
  return {
    kind: 'name',
    test: (place) => (calledAt(place, name) || (hasValue(place) && isNode(place)) ? name : undefined),
    doubt: (walk) =>
      calls.includes(name) || walk?.places.some((place) => calledAt(place, name) || isNode(place))
        ? undefined
        : `No node so far is named "${name}". The roles and operations are ${calls.join(', ')}.`,
  };
}

/** Before each call of the file's role whose prompt has that line in it. */
export function onPromptLine(path: string, line: number): Trigger {
  const folder = dirname(dirname(path));
  const played = AGENTS.flatMap((agent) => agent.roles.map((role) => ({ agent: agent.name, role: role.name }))).find(
    ({ agent, role }) => basename(folder) === 'prompts' && templatePath(folder, agent, role) === path,
  );
  if (!played || !existsSync(path)) {
    const doubt = () => 'This is not a prompt file. Those are .retac/prompts/<agent>/<role>.md.';
    return { kind: 'prompt', test: () => undefined, doubt };
  }
  const text = readText(path).split(/\r?\n/)[line - 1] ?? '';
  return {
    kind: 'prompt',
    source: { path, line },
    test(place, outlook) {
      if (!calledAt(place, played.role)) return undefined;
      const { walk, call } = outlook();
      if (walk.history.header.agent !== played.agent) return undefined;
      const { prompt } = PromptRequest.safeParse(call?.request).data ?? {};
      const recorded = templatesOf(walk.history, walk.branch)[played.role];
      const skipped = prompt !== undefined && recorded?.includes(text) === true && isLeftOut(text, prompt);
      return skipped ? undefined : `${played.role}, line ${line}`;
    },
  };
}

/** A saved run has the prompt as sent but not its inputs, so a line is looked for by its own words. */
function isLeftOut(line: string, prompt: string) {
  const phrases = line.split(/\{[{%].*?(?:[}%]\}|$)/).filter((phrase) => /\p{L}{3}/u.test(phrase));
  return phrases.length > 0 && !phrases.some((phrase) => prompt.includes(phrase.trim()));
}

export const EVENTS: Record<string, { label: string; usual: boolean; test: Trigger['test'] }> = {
  stage: {
    label: 'A stage does not pass',
    usual: true,
    test({ visit }) {
      const check = visit?.kind === 'check' ? CheckValue.safeParse(visit.value).data : undefined;
      const fault = check?.criteria.find((criterion) => !passes(criterion));
      return check && fault && `The ${check.stage} stage does not pass: ${fault.reason}`;
    },
  },
  malformed: {
    label: 'A reply is malformed',
    usual: false,
    test(place, outlook) {
      const [{ effect } = {}] = place.calls;
      if (!effect || isPending(place)) return undefined;
      const bad = outlook().call?.tries.find(({ outcome }) => outcome === 'malformed');
      return bad && `A ${effect.name} reply was malformed: ${bad.error ?? ''}`;
    },
  },
  operation: {
    label: 'An operation fails',
    usual: true,
    test({ visit }) {
      if (visit?.effect?.paid !== false) return undefined;
      const error = visit.error ?? errorIn(visit.value);
      return error === undefined ? undefined : `${visit.effect.name} failed: ${error}`;
    },
  },
};

export function onEvent(name: string): Trigger {
  const event = Object.hasOwn(EVENTS, name) ? EVENTS[name] : undefined;
  const doubt = () => (event ? undefined : `There is no event "${name}". There are ${Object.keys(EVENTS).join(', ')}.`);
  return { kind: 'event', label: event?.label, test: event?.test ?? (() => undefined), doubt };
}
