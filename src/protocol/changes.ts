import * as z from 'zod';

export const EditingMode = z.enum(['preview', 'apply']);
export type EditingMode = z.infer<typeof EditingMode>;

/** A file at one moment. Without `mode` it has the system's default; a link's bytes are its target. */
export const Version = z.object({ blob: z.string(), mode: z.number().optional(), link: z.boolean().optional() });
export type Version = z.infer<typeof Version>;

/** Lines `[oldStart, oldEnd)` became lines `[newStart, newEnd)`, counted from 0. */
export const Splice = z.object({ oldStart: z.number(), oldEnd: z.number(), newStart: z.number(), newEnd: z.number() });
export type Splice = z.infer<typeof Splice>;

export const Replacement = z.object({ find: z.string(), replace: z.string(), all: z.boolean() });
export type Replacement = z.infer<typeof Replacement>;

/**
 * One file going from one version to the next; `null` is no file. A change has one **part** for each splice, or a
 * single part if it has none. Parts are what is accepted, rejected, kept and undone.
 */
export const Change = z.object({
  id: z.string(),
  /** Absolute, with links resolved, so it carries its root. `label` is how people and models see it. */
  file: z.string(),
  label: z.string(),
  before: Version.nullable(),
  after: Version.nullable(),
  splices: z.array(Splice),
  /** The author. There is none for an undo, or where the commands of several agents overlapped. */
  sessionId: z.string().nullable(),
  requestId: z.string(),
  source: z.enum(['tool', 'command', 'user']),
  branch: z.string().optional(),
  /** In a preview: the `edit` calls that made the whole change, to try again if its lines move on. */
  replacements: z.array(Replacement).optional(),
});
export type Change = z.infer<typeof Change>;

/** A change in a private copy, which nobody reviews yet. */
export const KeptEdit = Change.omit({ id: true, splices: true, replacements: true });
export type KeptEdit = z.infer<typeof KeptEdit>;

/** Which changes an action means. An agent's include its children's; `parts` come from a hunk. */
export const Scope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('all') }),
  z.object({ kind: z.literal('request'), requestId: z.string() }),
  z.object({ kind: z.literal('since'), requestId: z.string() }),
  z.object({ kind: z.literal('agent'), sessionId: z.string() }),
  z.object({ kind: z.literal('file'), file: z.string() }),
  z.object({ kind: z.literal('parts'), parts: z.array(z.string()) }),
]);
export type Scope = z.infer<typeof Scope>;

export const Cause = z.discriminatedUnion('type', [
  /** `pending` changes wait to be kept or reverted; the others were accepted in a preview. */
  z.object({ type: z.literal('work'), pending: z.boolean(), landedBy: z.string().optional() }),
  z.object({ type: z.literal('undo'), parts: z.array(z.string()) }),
  z.object({ type: z.literal('redo'), batch: z.string() }),
]);
export type Cause = z.infer<typeof Cause>;

/** `shelved` work was set aside by Tutti, not by the user: the run was stopped, or nobody could be asked. */
export const Verdict = z.enum(['accepted', 'rejected', 'conflict', 'shelved']);
export type Verdict = z.infer<typeof Verdict>;
