import type { ChatEvent } from '../../protocol/events';
import type { Row } from '../../protocol/view';
import type { ChatLog } from '../session/log';
import { Transcript } from '../session/transcript';
import { firstLine } from '../wording';
import type { WorkspacePaths } from '../work-area/paths';
import { EXPORT_FORMAT, EXPORT_VERSION, portable } from './portable';

/** A chat as the text of a file: Markdown for people if its name ends in `.md`, and otherwise lines of JSON to import. */
export function exportChat(log: ChatLog, paths: WorkspacePaths, fileName: string): string {
  if (/\.(md|markdown)$/i.test(fileName)) return asMarkdown(log);
  const header = { format: EXPORT_FORMAT, version: EXPORT_VERSION, id: log.state.id };
  const events = log.events.flatMap((event) => portable(event) ?? []).map((event) => withLabel(event, paths));
  return `${[header, ...events].map((line) => JSON.stringify(line)).join('\n')}\n`;
}

/** A card then opens its file in whichever folder the chat is imported. */
function withLabel(event: ChatEvent, paths: WorkspacePaths): ChatEvent {
  if (event.type !== 'tool.finished' || !event.detail || !('file' in event.detail)) return event;
  return { ...event, detail: { ...event.detail, file: paths.label(event.detail.file) } };
}

function asMarkdown({ events, state }: ChatLog): string {
  const transcript = new Transcript(state.id, () => {});
  for (const event of events) transcript.apply(event);
  const sections = new Map(
    [...state.sessions.values()].map(({ id, agent, title, parentId }) => [
      id,
      [parentId ? `## ${agent}: ${title}` : `# ${state.title}`],
    ]),
  );
  for (const row of transcript.rows.values()) sections.get(row.sessionId)?.push(paragraphOf(row));
  return `${[...sections.values()].flat().filter(Boolean).join('\n\n')}\n`;
}

function paragraphOf(row: Row): string {
  const quoted = (label: string, text: string): string => `**${label}:** ${text}`.replace(/^/gm, '> ');
  switch (row.kind) {
    case 'user':
      return quoted('You', row.text);
    case 'brief':
      return quoted('Brief', row.text);
    case 'text':
      return row.text;
    case 'tool': {
      const call = `${row.name} ${firstLine(row.subject, 200)}`.trim().replaceAll('`', "'");
      return `- \`${call}\`${row.state === 'done' ? '' : ` (${row.state})`}`;
    }
    case 'message':
    case 'notice':
      return quoted('Note', row.text);
    default:
      return '';
  }
}
