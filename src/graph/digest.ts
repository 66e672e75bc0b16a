import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';

export const digestOfBytes = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

/** Equal for equal JSON, whatever the order of its keys. */
export const digestOf = (value: unknown) => digestOfBytes(canonicalize(value) ?? 'null');
