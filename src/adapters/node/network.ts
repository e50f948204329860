import fs from 'node:fs';
import type { Agent, IncomingMessage, RequestOptions } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { hasCode } from './system';

/** A connection outlasts a command or an approval, but is closed before a router forgets it. */
const KEEP_OPEN = { keepAlive: true, timeout: 60_000 };

const UNKNOWN_AUTHORITY = [
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  'UNABLE_TO_GET_ISSUER_CERT',
  'UNABLE_TO_GET_ISSUER_CERT_LOCALLY',
  'SELF_SIGNED_CERT_IN_CHAIN',
  'DEPTH_ZERO_SELF_SIGNED_CERT',
];
const CERTIFICATE_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** The part of `fetch`'s options that requests to providers use. */
export interface Outgoing {
  method?: string;
  headers?: Record<string, string> | Iterable<[string, string]>;
  body?: string;
  signal?: AbortSignal;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** By `require`, since that is what VS Code patches, and only when needed, since TLS is slow to load. */
function protocolOf(url: URL): typeof import('node:http') {
  return url.protocol === 'https:' ? require('node:https') : require('node:http');
}

/** Node reads the system's store itself from 22.15 on. Before that, the store is OpenSSL's file. */
function systemCertificates(): string[] {
  const tls: { getCACertificates?(store: 'system'): string[] } = require('node:tls');
  if (tls.getCACertificates) return tls.getCACertificates('system');
  const file = [process.env.SSL_CERT_FILE ?? '', ...CERTIFICATE_BUNDLES].find((name) => fs.existsSync(name));
  return file ? [fs.readFileSync(file, 'utf8')] : [];
}

/**
 * The one way to a provider. It is on `node:http`, since the built-in `fetch` costs 30 MB more and knows nothing of
 * proxies. Inside VS Code, the editor applies its own proxy and certificate settings to that module.
 */
export class Network {
  private readonly agents = new Map<string, Agent>();
  /** By host. The system's store is slow to read, so it is asked only about a certificate that Node does not know. */
  private readonly authorities = new Map<string, string[]>();

  constructor(private readonly inEditor: boolean) {}

  /** Follows no redirect, so a key goes only to the address that it was meant for. */
  request(url: URL, init: Outgoing): Promise<IncomingMessage> {
    return this.send(url, init).catch((error) => {
      if (this.inEditor || this.authorities.has(url.host) || !hasCode(error, ...UNKNOWN_AUTHORITY)) throw error;
      this.authorities.set(url.host, systemCertificates());
      return this.send(url, init);
    });
  }

  /** The proxy from the environment that serves this address, if one does. */
  proxyOf(url: URL): string {
    return this.inEditor || isLoopback(url) ? '' : getProxyForUrl(url.href);
  }

  private async send(url: URL, { method, headers = {}, body, signal }: Outgoing): Promise<IncomingMessage> {
    const options: RequestOptions & { ca?: string[] } = {
      method,
      headers: Symbol.iterator in headers ? Object.fromEntries(headers) : headers,
      signal,
      agent: this.inEditor ? undefined : await this.agentFor(url),
      ca: this.authorities.get(url.host),
    };
    return new Promise((resolve, reject) => {
      protocolOf(url).request(url, options, resolve).on('error', reject).end(body);
    });
  }

  private async agentFor(url: URL): Promise<Agent> {
    const agent = this.agents.get(url.origin) ?? (await this.newAgent(url));
    this.agents.set(url.origin, agent);
    return agent;
  }

  private async newAgent(url: URL): Promise<Agent> {
    const proxy = this.proxyOf(url);
    if (!proxy) return new (protocolOf(url).Agent)(KEEP_OPEN);
    return url.protocol === 'https:'
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, KEEP_OPEN)
      : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, KEEP_OPEN);
  }
}
