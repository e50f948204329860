import type { Rule } from '../../protocol/permissions';
import type { Budget, Capabilities, Rights } from '../../protocol/settings';
import type { AgentFile } from '../../protocol/setup';
import advisor from './built-in/advisor.role.md';
import analyst from './built-in/analyst.role.md';
import coder from './built-in/coder.role.md';
import commander from './built-in/commander.role.md';
import critic from './built-in/critic.role.md';
import foreman from './built-in/foreman.role.md';
import librarian from './built-in/librarian.role.md';
import planner from './built-in/planner.role.md';
import researcher from './built-in/researcher.role.md';
import viewer from './built-in/viewer.role.md';
import worker from './built-in/worker.role.md';

export interface RoleRecord {
  name: string;
  /** A `primary` role only leads, and a `subagent` only takes tasks. */
  mode: 'primary' | 'subagent' | 'all';
  /** Tells a lead when to call on it. */
  summary: string;
  /** The most that it may do. A child gets no more than its parent has. */
  rights: Rights;
  /** Read after the common rules. They bind its children too. */
  permissions?: readonly Rule[];
  /** Tools and kits of tools, less any that follow a `!`. Those for delegating come with `delegates`. */
  tools: readonly string[];
  delegates: readonly string[];
  category: string;
  maxSteps: number;
  budget?: Budget;
  capabilities: Capabilities;
  /** That of an agent from a file is in its `origin`. */
  prompt?: string;
  /** Skills that it starts with. */
  skills?: readonly string[];
  /** As a child it runs on the lead's model, unless the user chose another for it. */
  takesChatModel?: boolean;
  /** The file that it comes from, unless it is built in. */
  origin?: AgentFile;
}

/** What a role's file may leave out. */
const DEFAULTS: Pick<RoleRecord, 'delegates' | 'capabilities'> = {
  delegates: [],
  capabilities: { takes: [], produces: [], needs: 'read', notFor: [] },
};

/** In the order in which people and leads are shown them. */
const FILES = [commander, planner, foreman, coder, worker, researcher, librarian, advisor, analyst, critic, viewer];

export const BUILT_IN_ROLES: readonly RoleRecord[] = FILES.map((file) => ({ ...DEFAULTS, ...(file as RoleRecord) }));
