import { basename } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { CODE_SCHEME } from './register';

/** A field of a node, or without one its whole value. It names no branch, and follows the one that the run shows. */
const Address = z.object({ file: z.string(), node: z.string(), field: z.string().optional() });
export type Address = z.infer<typeof Address>;

/** The extension tells VS Code the language. */
export function uriOf(address: Address, extension: string) {
  const name = address.node.replace(/@0$/, '').replaceAll('/', '-');
  const path = `/${basename(address.file)}/${name}.${extension}`;
  return vscode.Uri.from({ scheme: CODE_SCHEME, path, query: JSON.stringify(address) });
}

export const addressOf = ({ query }: vscode.Uri) => Address.parse(JSON.parse(query));
