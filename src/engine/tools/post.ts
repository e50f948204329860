import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { ChannelName, isProductChannel, MessageText, MOST_POSTS, MOST_UNREAD } from '../team/channels';

export const post = defineTool({
  name: 'post',
  description: 'Post a finding that other agents need to a channel. Its followers read it at their next step.',
  schema: z.strictObject({ channel: ChannelName, text: MessageText, reply_to: z.string().optional() }),
  effect: 'read',
  rare: true,
  subject: (input) => input.channel,

  async run({ channel, text, reply_to: replyTo }, { run, callId }) {
    const { log } = run.chat;
    const { state } = log;
    if (isProductChannel(channel)) throw new Problem(`Only Tutti posts to ${channel}. Name a channel of your own.`);
    if (replyTo && !state.messageIds.has(replyTo)) throw new Problem(`There is no message "${replyTo}" to reply to.`);
    if (state.session(run.sessionId).posts >= MOST_POSTS)
      throw new Problem(`You have made your ${MOST_POSTS} posts. Put the rest in your report.`);

    const followers = state.followersOf(channel).filter((id) => id !== run.sessionId);
    const to = followers.filter(
      (id) => state.session(id).inbox.filter(({ intent }) => intent === 'finding').length < MOST_UNREAD,
    );
    const id = log.send({ from: run.sessionId, to, channel, intent: 'finding', text, replyTo, callId });
    if (!followers.length) {
      const hint = 'Only an agent that follows it later will read this, so put what your lead needs in your report.';
      return { text: `Posted as ${id}, but nobody follows ${channel} yet. ${hint}` };
    }
    const missed = followers.length - to.length;
    return {
      text: `Posted as ${id} to ${count(to.length, 'follower')}.${missed ? ` ${missed} more had a full inbox.` : ''}`,
    };
  },
});
