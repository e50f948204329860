import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Chats } from '../engine/chats';
import { messageOf, Problem } from '../engine/problem';
import { PanelRequest } from '../protocol/panel';
import { MEGABYTE } from '../protocol/settings';
import { EXIT_CODES } from './endings';
import { printJson, tell } from './output';
import { NeedsEditor, ServedChat } from './served-chat';
import { chatFor, type TalkOptions } from './talk';

const LOOPBACK = '127.0.0.1';
/** The longest message, with every character escaped. */
const MOST_BODY_MB = 8;
/** A reader that falls this far behind is dropped, and gets a snapshot when it comes back. */
const MOST_UNREAD_MB = 64;

class Rejected extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** `tutti serve`: the panel's requests and its stream of messages, over HTTP. It ends with Ctrl+C. */
export async function serve(chats: Chats, port: number, options: TalkOptions): Promise<number> {
  const served = new ServedChat(chats, await chatFor(chats, options), options);
  const token = randomBytes(32).toString('base64url');
  const server = createServer((request, response) => {
    answer(request, response, served, token).catch((error) =>
      respond(response, statusOf(error), { error: messageOf(error) }),
    );
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw new Problem(
      `Port ${port} is ${error.code === 'EADDRINUSE' ? 'in use' : 'not allowed'}. Give another, or leave --port out.`,
    );
  });
  printJson({ url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`, token });
  tell('Serving POST /requests and GET /events. Whoever has the token can run commands as you. Ctrl+C ends it.', 'dim');

  await once(process, 'SIGINT');
  server.close().closeAllConnections();
  return EXIT_CODES.cancelled;
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  served: ServedChat,
  token: string,
): Promise<void> {
  admit(request, token);
  const route = `${request.method} ${request.url}`;
  if (route === 'GET /events') return streamEvents(response, served);
  if (route !== 'POST /requests') throw new Rejected(404, 'Use POST /requests or GET /events.');
  respond(response, 200, (await served.carryOut(await readRequest(request))) ?? {});
}

/** A web page can reach loopback too, directly or through a name of its own that points there. */
function admit({ headers, socket }: IncomingMessage, token: string): void {
  const isOwn = [LOOPBACK, 'localhost'].some((name) => headers.host?.toLowerCase() === `${name}:${socket.localPort}`);
  if (!isOwn || (headers.origin !== undefined && headers.origin !== `http://${headers.host}`))
    throw new Rejected(403, 'Requests from another origin, or for another host, are refused.');
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const given = /^Bearer +(.*)/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (!timingSafeEqual(digest(given), digest(token)))
    throw new Rejected(401, 'Send the token that tutti serve printed, as "Authorization: Bearer TOKEN".');
}

async function readRequest(request: IncomingMessage): Promise<PanelRequest> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Read to its end all the same, since a client that is still sending would miss the answer.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MOST_BODY_MB * MEGABYTE) chunks.push(chunk);
  }
  if (size > MOST_BODY_MB * MEGABYTE) throw new Rejected(413, `A request can have ${MOST_BODY_MB} MB.`);
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new Rejected(400, `The body is not JSON: ${messageOf(error)}`);
  }
  const { data, error } = PanelRequest.safeParse(body);
  if (data) return data;
  throw new Rejected(
    400,
    error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`).join('; '),
  );
}

function streamEvents(response: ServerResponse, served: ServedChat): void {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  const stop = served.watch((message) => {
    if (response.writableLength > MOST_UNREAD_MB * MEGABYTE) response.destroy();
    else response.write(`data: ${JSON.stringify(message)}\n\n`);
  });
  response.on('close', stop);
}

function statusOf(error: unknown): number {
  if (error instanceof Rejected) return error.status;
  if (error instanceof NeedsEditor) return 501;
  return error instanceof Problem ? 409 : 500;
}

function respond(response: ServerResponse, status: number, body: unknown): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
}
