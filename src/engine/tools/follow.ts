import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { showMessage } from '../session/messages';
import { ChannelName } from '../team/channels';

const MOST_EARLIER = 10;
const MOST_CHANNELS = 20;

export const follow = defineTool({
  name: 'follow',
  description:
    "Get a channel's latest findings now, and new ones at your next steps. Tutti posts to task.completed and task.reassign.",
  schema: z.strictObject({ channel: ChannelName }),
  effect: 'read',
  rare: true,
  subject: (input) => input.channel,

  async run({ channel }, { run: { chat, sessionId } }) {
    const { log } = chat;
    const { follows } = log.state.session(sessionId);
    if (follows.has(channel)) return { text: `You already follow ${channel}.` };
    if (follows.size >= MOST_CHANNELS) throw new Problem(`You can follow at most ${MOST_CHANNELS} channels.`);
    log.append({ type: 'channel.followed', sessionId, channel });
    const earlier = log.state.findings.filter((finding) => finding.channel === channel).slice(-MOST_EARLIER);
    return { text: [`You follow ${channel}.`, ...earlier.map(showMessage)].join('\n') };
  },
});
