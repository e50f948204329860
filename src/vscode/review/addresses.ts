import * as vscode from 'vscode';
import * as z from 'zod';
import { Scope } from '../../protocol/changes';

/** The side of a preview that the user may edit. */
export const PROPOSAL_SCHEME = 'tutti-proposal';
/** Every other version that a diff shows. */
export const VERSION_SCHEME = 'tutti-version';

const about = { chatId: z.string(), file: z.string() };

/** A document's address says all that is needed to make it again, so that its tab survives a reload. */
const Address = z.discriminatedUnion('side', [
  /** `kept` is the file with the work that was not applied. */
  z.object({ ...about, side: z.enum(['base', 'proposal', 'kept']), previewId: z.string() }),
  /** The file as it would be without these changes. */
  z.object({ ...about, side: z.literal('without'), scope: Scope }),
  z.object({ ...about, side: z.literal('missing') }),
]);
export type Address = z.infer<typeof Address>;

export function uriFor(address: Address, label: string): vscode.Uri {
  const scheme = address.side === 'proposal' ? PROPOSAL_SCHEME : VERSION_SCHEME;
  const path = `/${label.replaceAll('\\', '/').replace(/^\/+/, '')}`;
  return vscode.Uri.from({ scheme, path, query: Buffer.from(JSON.stringify(address)).toString('base64url') });
}

export function addressOf(uri: vscode.Uri | undefined): Address | undefined {
  if (uri?.scheme !== PROPOSAL_SCHEME && uri?.scheme !== VERSION_SCHEME) return undefined;
  return Address.parse(JSON.parse(Buffer.from(uri.query, 'base64url').toString()));
}
