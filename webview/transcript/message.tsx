import './message.css';
import type { VNode } from 'preact';
import type { Intent } from '../../src/protocol/team';
import type { Row } from '../../src/protocol/view';
import { Icon } from '../controls/icon';
import { Markdown } from '../markdown/markdown';
import { useChat, useFold } from '../state/context';
import { dotted } from '../wording';

const INTENTS: Record<Intent, { icon: string; verb: string }> = {
  request: { icon: 'comment', verb: 'asks' },
  brief: { icon: 'comment', verb: 'briefs' },
  note: { icon: 'info', verb: 'tells' },
  result: { icon: 'inbox', verb: 'reports to' },
  finding: { icon: 'megaphone', verb: 'posts to' },
  question: { icon: 'question', verb: 'asks' },
  answer: { icon: 'reply', verb: 'answers' },
};

/** A longer message starts folded, with its opening in view. */
const SHORT_CHARACTERS = 400;

/** What one agent, or Tutti itself, said to others. */
export function Message({ row }: { row: Extract<Row, { kind: 'message' }> }): VNode {
  const chat = useChat();
  const { id, from, to, channel, intent, text, replyTo } = row;
  const fold = useFold(id, text.length <= SHORT_CHARACTERS);
  const { icon, verb } = INTENTS[intent];
  const sender = from === 'tutti' ? 'Tutti' : chat.nameOf(from);
  const readers = to.map((reader) => chat.nameOf(reader)).join(', ');
  const isPost = intent === 'finding';
  const about = isPost
    ? dotted(readers ? `for ${readers}` : 'nobody follows it yet', replyTo && 'a reply')
    : from !== 'tutti' && channel !== 'direct' && channel;
  return (
    <article class="message" aria-label={`Message from ${sender}`}>
      <button type="button" class="line" aria-expanded={fold.open} disabled={!text} onClick={fold.toggle}>
        <Icon name={icon} />
        <span class="clipped">
          <strong>{sender}</strong> {verb} <strong>{isPost ? `#${channel}` : readers}</strong>
        </span>
        {text && <Icon name={fold.open ? 'chevron-down' : 'chevron-right'} />}
      </button>
      <div class="thought">
        {fold.open ? <Markdown text={text} /> : <div class="clipped muted">{text.slice(0, SHORT_CHARACTERS)}</div>}
        {about && <div class="caption">{about}</div>}
      </div>
    </article>
  );
}
