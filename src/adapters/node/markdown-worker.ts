// A thread of its own turns one page into Markdown. A large page takes seconds, and must not hold up the host.
import { parentPort, workerData } from 'node:worker_threads';
import Turndown from 'turndown';

const { html, address } = workerData as { html: string; address: string };

function attribute(node: unknown, name: string): string {
  return (node as { getAttribute(name: string): string | null }).getAttribute(name) ?? '';
}

/** Links are made absolute, so that an agent can follow them. */
function link(text: string, node: unknown): string {
  const target = attribute(node, 'href');
  return text.trim() && /^[^#]/.test(target) && URL.canParse(target, address)
    ? `[${text.trim()}](${new URL(target, address)})`
    : text;
}

const markdown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced' })
  .remove(['script', 'style', 'noscript', 'template', 'iframe', 'nav'])
  .addRule('image', { filter: 'img', replacement: (_text, node) => attribute(node, 'alt') })
  .addRule('link', { filter: 'a', replacement: link })
  .addRule('cell', { filter: ['td', 'th'], replacement: (text) => ` ${text.trim().replace(/\s*\n\s*/g, ' ')} |` })
  .addRule('row', { filter: 'tr', replacement: (cells) => `\n|${cells}\n` })
  .turndown(html);
parentPort?.postMessage(markdown);
