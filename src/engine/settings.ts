import * as z from 'zod';
import { EditingMode } from '../protocol/changes';

export const ModelName = z.string().regex(/^[\w.-]+\/\S+$/, 'write it as provider/id, like anthropic/claude-opus-5-6');

export const RoleSettings = z.strictObject({
  model: ModelName.optional().describe('The model that this role runs on, as provider/id.'),
  maxSteps: z.int().min(1).optional().describe('Model requests in one run, after which the agent must report.'),
});

/** The source of the `tutti.*` settings and of the schema for `config.json`. */
export const Settings = z.strictObject({
  model: ModelName.optional().describe('The model that leads new chats, as provider/id.'),
  editingMode: EditingMode.default('preview').describe(
    'How new chats edit. "preview" shows each change before it is made; "apply" makes it at once, to review afterwards.',
  ),
  roles: z.record(z.string(), RoleSettings).default({}).describe('Overrides for each role, by its name.'),
  storageQuotaMb: z.int().min(1).default(5000).describe('The most that chats and snapshots may take on disk, in MB.'),
  maxFileMb: z
    .int()
    .min(1)
    .max(200)
    .default(20)
    .describe('The largest file that agents read or change, and that snapshots cover, in MB.'),
});
export type Settings = z.infer<typeof Settings>;

/** A repository may not set these: they would skip the user's review or fill the user's disk. */
export const USER_ONLY_SETTINGS: readonly (keyof Settings)[] = ['editingMode', 'storageQuotaMb', 'maxFileMb'];

export const MEGABYTE = 1024 * 1024;
