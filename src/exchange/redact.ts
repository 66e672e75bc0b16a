// Takes keys and this machine's paths out of text. Errors quote both, and prompts and replies repeat errors.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { readProfiles } from '../models/profiles';

const KEY = '[key]';
const SECRET_NAME = String.raw`(?:api[_.-]?key|secret(?:[_.-]?key)?|password|authorization|cookie|(?:access|auth|api)[_.-]?token)`;
const SECRET_FIELD = new RegExp(`${SECRET_NAME}$`, 'i');
const SECRET_VARIABLE = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Anything shorter is a stand-in, such as "EMPTY", that ordinary words would match. */
const SHORTEST_SECRET = 8;

/** The first group of each is what stands before the secret, and is kept. */
const SECRET_FORMS = [
  /\b()(?:sk-[\w*-]{16,}|(?:hf|gsk|gh[opsu])_[A-Za-z0-9]{20,}|AIza[\w-]{30,})/g,
  /(\bBearer )[\w.~+/=-]{16,}/g,
  /(:\/\/)[^\s/:@"']{0,200}:[^\s/@"']{1,500}(?=@)/g,
  /([?&][\w-]{0,20}(?:key|token|secret|sig|signature)=)[^\s&"'\\]+/gi,
  new RegExp(String.raw`(${SECRET_NAME}\\?["']?(?:[:=] ?| (?=\S*\d))\\?["']?(?:Basic )?)[\w.~+/=-]{12,}`, 'gi'),
];

/** Where users keep files on the systems that a run may have been made on. This machine's own are added. */
const USUAL_ROOTS = 'home Users root tmp var private Volumes mnt media opt usr srv data scratch workspace'.split(' ');

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** It goes by the first folder, so that an address's `/v1/models` is no path. The group is the last name. */
function pathPattern() {
  const roots = [...USUAL_ROOTS, ...readdirSync('/')].map(literally).join('|');
  const word = String.raw`[^\s\\/"<>|:]+`;
  // A folder's name may have spaces, but a file's extension ends the path.
  const folder = String.raw`${word}(?:(?<!\.[a-z]\w{1,4}[,.;]?) ${word}){0,5}`;
  // Not "A:" before two escaped line ends.
  const drive = String.raw`(?:file:\/+)?[A-Za-z]:(?!\\n[^\\]*\\n)`;
  const begins = String.raw`(?:(?<![\p{L}\d_/.…+])|(?<=\\[nt]))`;
  const posix = String.raw`(?:(?:file:\/\/)?\/(?:${roots})|~|\.\.)\/(?:${folder}\/+)*`;
  const windows = String.raw`(?:${drive}|\\{2,4}[\w.-]{2,}|\.\.)[\\/]{1,2}(?:${folder}[\\/]{1,2}(?!"))+`;
  return new RegExp(`${begins}(?:${posix}|${windows})(${word})?`, 'gu');
}

function knownSecrets(environment: NodeJS.ProcessEnv) {
  const named = [...readProfiles().values()].map(({ keyVariable }) => keyVariable);
  return Object.entries(environment)
    .filter(([name]) => SECRET_VARIABLE.test(name) || named.includes(name))
    .map(([, value = '']) => value.trim())
    .filter(({ length }) => length >= SHORTEST_SECRET);
}

export type Redact = <T>(value: T) => T;

/** Gives a copy of any JSON, with `[key]` for each key, and only the last name of each path. */
export function redactor(environment = process.env): Redact {
  const secrets = knownSecrets(environment);
  const paths = pathPattern();
  const home = /(?:\/home|\/Users|\\Users)[\\/]+[^\\/]+$/;

  function inText(text: string) {
    for (const secret of secrets) text = text.replaceAll(secret, KEY);
    for (const form of SECRET_FORMS) text = text.replace(form, `$1${KEY}`);
    if (!/[\\/]/.test(text)) return text;
    // The last name of a home folder is its user's.
    return text.replace(paths, (path, name?: string) =>
      home.test(path) || path === homedir() ? '~' : `…/${name ?? ''}`,
    );
  }

  function redact(value: unknown): unknown {
    if (typeof value === 'string') return inText(value);
    if (Array.isArray(value)) return value.map(redact);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [
        inText(name),
        typeof part === 'string' && SECRET_FIELD.test(name) ? KEY : redact(part),
      ]),
    );
  }
  return redact as Redact;
}
