import type { Annotation } from '../../annotation/view';
import type { DrawnPoints } from '../../geometry/drawn-points';
import type { Entry, Header } from '../../graph/entries';

export type Encoded<T> = { [Name in keyof T]: T[Name] extends ArrayBufferView ? string : T[Name] };

/** All that an exported page knows. It is the JSON in the element `#run`. */
export interface PageContents {
  header: Header;
  entries: Entry[];
  /** Data addresses, by digest. Null if the frames were not to be had. */
  pictures: Record<string, string> | null;
  /** By branch. Empty if the run has no labels. */
  annotations: Record<string, Annotation>;
  /** By digest, with their arrays in Base64. */
  clouds: Record<string, Encoded<DrawnPoints>>;
}
