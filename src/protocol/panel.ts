import * as z from 'zod';
import { EditingMode, Scope } from './changes';
import { Chip, type Draft, type Found, Thumbnail } from './chips';
import { Remedy, Takeover } from './events';
import { HistoryRequest } from './history';
import { Effort, ModelName, type ProviderOffer } from './models';
import { Always } from './permissions';
import type { TraceView } from './trace';
import type { TrustView } from './trust';
import type { ChatSummary, ChatView, ViewPatch } from './view';

export const MAX_PROMPT_CHARACTERS = 1_000_000;

const message = { text: z.string(), chips: z.array(Chip).optional() };
const inPreview = { previewId: z.string(), scope: Scope };

/** What the panel asks of its host. Each concerns the chat on screen. */
export const PanelRequest = z.discriminatedUnion('type', [
  /** Asks for `setup` and a `snapshot`: on load, and after a gap in the numbering of patches. */
  z.object({ type: z.literal('ready') }),
  /** The page has come as far as the patches of this number. */
  z.object({ type: z.literal('received'), number: z.number() }),
  /** The agent whose transcript the page shows. */
  z.object({ type: z.literal('watching'), sessionId: z.string() }),
  z.object({ type: z.literal('send'), ...message }),
  /** Sends the message once the work under way is done. */
  z.object({ type: z.literal('queue'), ...message }),
  z.object({ type: z.literal('sendQueued'), id: z.string() }),
  /** With `edit`, the message goes back to the composer. */
  z.object({ type: z.literal('unqueue'), id: z.string(), edit: z.boolean().optional() }),
  /** The user clicked or typed in this page, so commands now mean its chat. */
  z.object({ type: z.literal('touched') }),
  /** What the composer now holds, so that it can go along when the chat moves to another page. */
  z.object({ type: z.literal('drafted'), text: z.string(), chips: z.array(Chip) }),
  /** Rewinds the chat to before that request, and sends this in its place. */
  z.object({ type: z.literal('resend'), requestId: z.string(), ...message }),
  z.object({ type: z.literal('findMentions'), query: z.string() }),
  /** These two are answered with chips: for a file's content, and for files dragged from the editor. */
  z.object({
    type: z.literal('upload'),
    name: z.string(),
    base64: z.string().max(30_000_000),
    thumbnail: Thumbnail.optional(),
  }),
  z.object({ type: z.literal('drop'), uris: z.array(z.string()) }),
  /** Puts the text in place of the selection in the active editor. */
  z.object({ type: z.literal('insertCode'), text: z.string() }),
  z.object({ type: z.literal('stop') }),
  /** With `steer`, the composer takes the focus. */
  z.object({ type: z.literal('showAgent'), sessionId: z.string(), steer: z.boolean().optional() }),
  z.object({ type: z.literal('stopAgent'), sessionId: z.string() }),
  z.object({ type: z.literal('steerAgent'), sessionId: z.string(), ...message }),
  z.object({ type: z.literal('setLead'), lead: z.string() }),
  z.object({ type: z.literal('setModel'), model: ModelName.optional(), effort: Effort.optional() }),
  /** Hands the plan file to the foreman. */
  z.object({ type: z.literal('startPlan') }),
  /** These two open an editor tab. */
  z.object({ type: z.literal('showPlan'), planId: z.string() }),
  z.object({ type: z.literal('showTimeline') }),
  z.object({ type: z.literal('cancelNode'), planId: z.string(), nodeId: z.string() }),
  z.object({ type: z.literal('retryNode'), planId: z.string(), nodeId: z.string() }),
  z.object({ type: z.literal('checkAgain'), planId: z.string() }),
  z.object({ type: z.literal('showJob'), name: z.string() }),
  z.object({ type: z.literal('stopJob'), name: z.string() }),
  z.object({ type: z.literal('takeOver'), takeover: Takeover }),
  z.object({ type: z.literal('setSandbox'), sandbox: z.boolean() }),
  z.object({ type: z.literal('newChat') }),
  z.object({ type: z.literal('showHistory') }),
  z.object({ type: z.literal('manageChats'), request: HistoryRequest }),
  z.object({ type: z.literal('openChat'), chatId: z.string() }),
  z.object({ type: z.literal('loadOutput'), rowId: z.string() }),
  z.object({ type: z.literal('loadEarlier') }),
  z.object({ type: z.literal('setMode'), mode: EditingMode }),
  /** A key is typed into VS Code's own password box, so that it never enters the panel. */
  z.object({ type: z.literal('remedy'), remedy: Remedy }),
  z.object({ type: z.literal('connect'), provider: z.string() }),
  z.object({ type: z.literal('openFolder') }),
  z.object({ type: z.literal('trust'), ids: z.array(z.string()) }),
  z.object({ type: z.literal('manageWorkspaceTrust') }),
  z.object({ type: z.literal('openFile'), file: z.string(), line: z.number().optional() }),
  z.object({
    type: z.literal('answer'),
    approvalId: z.string(),
    allowed: z.boolean(),
    reason: z.string().optional(),
    always: Always.optional(),
  }),
  z.object({ type: z.literal('showPreview'), previewId: z.string(), file: z.string().optional() }),
  z.object({ type: z.literal('accept'), ...inPreview }),
  z.object({ type: z.literal('reject'), ...inPreview, reason: z.string().optional() }),
  /** Accepts what is open and switches the chat to Apply mode. */
  z.object({ type: z.literal('applyRest') }),
  /** A terminal in a copy of the workspace that holds the preview's changes. */
  z.object({ type: z.literal('openTerminal'), previewId: z.string() }),
  z.object({ type: z.literal('reopenPreview'), previewId: z.string() }),
  z.object({ type: z.literal('showChanges'), scope: Scope }),
  z.object({ type: z.literal('keep'), scope: Scope }),
  /** The host shows what will change and asks first, as it does for `rewind`. */
  z.object({ type: z.literal('revert'), scope: Scope }),
  z.object({ type: z.literal('redo') }),
  z.object({ type: z.literal('rewind'), requestId: z.string() }),
  z.object({ type: z.literal('fork'), requestId: z.string() }),
]);
export type PanelRequest = z.infer<typeof PanelRequest>;

/** What an editor tab can show of the chat. */
export type TabScreen = 'plan' | 'timeline';

export interface Setup {
  /** Whether a new chat has a model. Until it does, `offers` are the providers that one click would connect. */
  hasModel: boolean;
  offers: ProviderOffer[];
  hasFolder: boolean;
  /** What is wrong with the configuration, if anything. */
  problems: string[];
  trust?: TrustView;
}

export type HostMessage =
  | { type: 'setup'; setup: Setup }
  /** Shows this chat, or with `null` no chat, since no folder is open. Patches are numbered on from `number`. */
  | { type: 'snapshot'; number: number; chat: ChatView | null }
  | { type: 'patches'; number: number; patches: ViewPatch[] }
  /** Shows the history, newest first. */
  | { type: 'history'; chats: ChatSummary[]; warning?: string }
  /** For a history that is still on screen: what a search found, or what is left after a change. */
  | { type: 'historyChanged'; chats: ChatSummary[] }
  /** Shows that agent's transcript. */
  | { type: 'showAgent'; sessionId: string }
  /** For the tabs. */
  | { type: 'showPlan'; planId: string }
  | { type: 'trace'; trace: TraceView }
  /** For the sidebar: the draft of a chat whose tab has closed, or an empty one for a chat that is moving to a tab. */
  | { type: 'setDraft'; chatId: string; draft: Draft }
  | { type: 'output'; rowId: string; text: string }
  /** Adds to the composer: a chip from the editor, a rewound request, or one that could not be sent. */
  | ({ type: 'offerDraft'; replaces?: string } & Partial<Draft>)
  /** For the active file or its selection. */
  | { type: 'editorChip'; chip: Chip | null }
  | { type: 'mentions'; query: string; found: Found[] }
  /** Sent only when the user ran a command that asks for it. */
  | { type: 'focusComposer' };
