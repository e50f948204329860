import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import type { Web, WebPage } from '../../engine/ports/web';
import { messageOf, Problem } from '../../engine/problem';
import { MEGABYTE } from '../../protocol/settings';

const MOST_BYTES = 2 * MEGABYTE;

const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
  'accept-encoding': 'gzip',
  'user-agent': 'Tutti',
};

/** On `node:http` rather than `fetch`, which cannot be told which address to connect to. */
export const web: Web = {
  async get(url, guard, signal): Promise<WebPage> {
    let response: IncomingMessage | undefined;
    try {
      const dns = await import('node:dns/promises');
      const addresses = await dns.lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
      guard(addresses.map(({ address }) => address));
      // A name that resolved again might give another address than the one that was checked.
      const lookup: LookupFunction = (_name, { all }, done) =>
        all ? done(null, addresses) : done(null, addresses[0]?.address ?? '', addresses[0]?.family);
      const { get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
      const request = get(url, { headers: HEADERS, lookup, signal, agent: false }).on('error', () => {});
      [response] = (await once(request, 'response')) as [IncomingMessage];

      const { statusCode: status = 0, headers } = response;
      if (status >= 300 && status < 400 && headers.location) return { redirect: headers.location };
      const type = headers['content-type'] ?? 'text/plain';
      if (!/^text\/|json|xml|javascript|yaml/i.test(type)) throw new Problem(`${url.href} is ${type}, not text.`);
      const { bytes, cut } = await readSome(await unpacked(response));
      const text = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]).decode(bytes);
      return { status, cut, text: /html/i.test(type) ? await toMarkdown(text, url, signal) : text };
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Problem ? error : new Problem(`${url.host} could not be fetched: ${messageOf(error)}.`);
    } finally {
      response?.destroy();
    }
  },
};

async function unpacked(response: IncomingMessage): Promise<Readable> {
  if (response.headers['content-encoding'] !== 'gzip') return response;
  const { createGunzip } = await import('node:zlib');
  return pipeline(response, createGunzip(), () => {});
}

async function readSome(body: Readable): Promise<{ bytes: Buffer; cut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MOST_BYTES)), cut: size > MOST_BYTES };
}

async function toMarkdown(html: string, url: URL, signal: AbortSignal): Promise<string> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(require.resolve('#markdown'), { workerData: { html, address: url.href } });
  try {
    return (await once(worker, 'message', { signal }))[0];
  } finally {
    void worker.terminate();
  }
}
