import * as z from 'zod';

export const MOST_CHIPS = 50;

/** Counted from 1, with both ends included. */
const Lines = z.object({ first: z.int().min(1), last: z.int().min(1) });
export type Lines = z.infer<typeof Lines>;

/** A small WebP of an image, in base 64. */
export const Thumbnail = z.string().max(50_000);

/** Something that goes with a message. It is looked up when the message is sent. */
export const Chip = z.discriminatedUnion('kind', [
  /** A file, some lines of one, or a folder. With `nameOnly`, the agent is told only that the user has it open. */
  z.object({ kind: z.literal('file'), path: z.string(), lines: Lines.optional(), nameOnly: z.boolean().optional() }),
  z.object({ kind: z.literal('text'), label: z.string(), text: z.string() }),
  /** A pasted or dropped file, by the id under which the host keeps it. Text has no `mediaType`. */
  z.object({
    kind: z.literal('upload'),
    name: z.string(),
    id: z.string().regex(/^[0-9a-f]+$/),
    mediaType: z.string().optional(),
    thumbnail: Thumbnail.optional(),
  }),
  /** The editor's errors and warnings, of one file or of all. */
  z.object({ kind: z.literal('problems'), path: z.string().optional() }),
  /** The last command in the editor's terminal, with its output. */
  z.object({ kind: z.literal('terminal') }),
  /** How the files, or just what is `staged`, differ from the last commit: in all repositories, or the one at that path. */
  z.object({ kind: z.literal('diff'), repository: z.string().optional(), staged: z.boolean().optional() }),
]);
export type Chip = z.infer<typeof Chip>;

/** A message that has not been sent. */
export interface Draft {
  text: string;
  chips: Chip[];
}

/** What `@` offers: a file, a folder, whose path ends in a slash, or a symbol, which has a name and lines. */
export interface Found {
  path: string;
  name?: string;
  lines?: Lines;
}

/** The version of a file that an agent knows: its first `lines` lines, or the `whole` of it. */
export const Sighting = z.object({ file: z.string(), blob: z.string(), lines: z.number(), whole: z.boolean() });
export type Sighting = z.infer<typeof Sighting>;

/** An image or a PDF that goes to the model with a message or a tool's result. */
export const Attachment = z.object({ blob: z.string(), mediaType: z.string() });
export type Attachment = z.infer<typeof Attachment>;

/** What a chip or a mention came to when its message was sent. */
export const Attached = z.object({
  chip: Chip,
  /** It was written into the text, as `@path`. */
  mentioned: z.boolean(),
  /** For the model. */
  text: z.string(),
  attachment: Attachment.optional(),
  saw: Sighting.optional(),
  /** For the user: why the model got less than they meant it to. */
  problem: z.string().optional(),
});
export type Attached = z.infer<typeof Attached>;
