import type { Author } from './label';

/** An author as every view names them. A program's or a model's name always says what it is. */
export const credit = ({ annotator, madeBy }: Author) =>
  madeBy === 'person' ? annotator : `${annotator} (${madeBy}-labelled)`;

export const authorKey = ({ annotator, madeBy }: Author) => `${madeBy} ${annotator}\n`;

export const sameAuthor = (a: Author, b: Author) => authorKey(a) === authorKey(b);

export const byPerson = ({ madeBy }: Author) => madeBy === 'person';
