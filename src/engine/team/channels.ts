import * as z from 'zod';

export const SKILL_QUERY = 'skill.query';

const LONGEST_MESSAGE = 4000;
/** For one agent in one run. */
export const MOST_POSTS = 50;
/** A reader with this many unread findings gets no more until it has read them. */
export const MOST_UNREAD = 30;

export const MessageText = z.string().trim().min(1).max(LONGEST_MESSAGE);
export const ChannelName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\w.-]{1,60}$/, 'use letters, digits, dots and dashes');

export function isProductChannel(channel: string): boolean {
  return /^(direct$|task\.|skill\.)/.test(channel);
}
