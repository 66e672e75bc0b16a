// Parts of replies that agents share.
import * as z from 'zod';

// A model that is not held to the schema often leaves out what it has none of.
export const orNull = <T extends z.ZodType>(schema: T) => schema.nullable().default(null);
export const orEmpty = <T extends z.ZodType>(item: T) => z.array(item).default([]);

export const Candidate = z
  .preprocess((candidate) => (typeof candidate === 'number' ? String(candidate) : candidate), orNull(z.string()))
  .describe("A choice's letter, or a number in the units asked for");

/** Holds a user's edit to the checks that a model's reply gets. */
export const refined = <S extends z.ZodObject>(schema: S, faults: (value: z.infer<S>) => string[]) =>
  schema.superRefine((value, context) => {
    for (const message of faults(value)) context.addIssue({ code: 'custom', message });
  });
