import { isJSONRPCRequest, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

type Send = Parameters<StreamableHTTPClientTransport['send']>;

/** Outside the range that the protocol reserves. */
export const STREAM_ENDED = -31_000;

/** The client's own transport would leave a request waiting, until its time limit, for a server that has gone. */
export class HttpTransport extends StreamableHTTPClientTransport {
  override send(message: Send[0], options?: Send[1]): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      // The client ignores a second answer to a request.
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: { code: STREAM_ENDED, message: 'Stream ended' } });
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
