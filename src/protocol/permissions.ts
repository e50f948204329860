import * as z from 'zod';

export const Action = z.enum(['allow', 'ask', 'deny']);
export type Action = z.infer<typeof Action>;

export interface Rule {
  tool: string;
  /** None matches every call. */
  pattern?: string;
  action: Action;
  /** Where it was written, for people and models to read. */
  source?: string;
  /** It came with a repository, so it lifts none of the built-in denials, and as `ask` no denial at all. */
  shipped?: boolean;
  /** The folder that it came with. As `allow` it does not hold in the workspace's other folders. */
  project?: string;
}

export const Rule: z.ZodType<Rule, Rule> = z.strictObject({
  tool: z.string().trim().min(1).max(200).describe('A tool, such as bash, read, edit or task. * stands for any text.'),
  pattern: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .optional()
    .describe('The command, path, role or address that it covers, with wildcards. Without one it covers every call.'),
  action: Action.describe('Whether a matching call runs, asks you first, or is refused.'),
});

export const Rules = z.array(Rule).max(5000);

export function ruleText({ tool, pattern = '*', action }: Rule): string {
  return `${action} ${tool} "${pattern}"`;
}

export const GrantScope = z.enum(['chat', 'project']);

/** A rule that the user made by answering "always". */
export interface Grant {
  rule: Rule;
  scope: z.infer<typeof GrantScope>;
}

/** The answer "always": a pattern for each of the rules that the approval offered, as the user left it. */
export const Always = z.object({ scope: GrantScope, patterns: z.array(z.string().max(2000)) });
export type Always = z.infer<typeof Always>;

export function grantText({ rule, scope }: Grant): string {
  return `${ruleText(rule)}, in this ${scope}`;
}
