import * as z from 'zod';
import { brief } from '../text';
import { spread } from './composite';
import { Reference, type Call } from './steps';

const spaced = (name: string) => name.replaceAll('_', ' ');

function words(value: unknown): string {
  if (Array.isArray(value)) return value.map(words).join(', ');
  const reference = Reference.safeParse(value).data;
  if (reference) return [reference.ref, reference.field ?? []].flat().join('.');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A step in a few words, and the objects that it looks for. */
export function describeStep(step: Call) {
  const calls = spread(step);
  const inner = calls.filter(({ within }) => within !== undefined).map(({ operation }) => spaced(operation));
  const given = Object.entries(step.arguments).filter(([, value]) => value !== null);
  const parts = given.map(([name, value]) => (name === 'objects' ? words(value) : `${spaced(name)} ${words(value)}`));
  const objects = calls.flatMap((call) => z.array(z.string()).safeParse(call.arguments.objects).data ?? []);
  return {
    summary: brief(`${spaced(step.operation)}: ${inner.join(', ') || parts.join('; ') || 'all frames'}`),
    objects: objects.length > 0 ? objects : undefined,
  };
}
