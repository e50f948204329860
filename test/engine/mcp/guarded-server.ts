// An MCP server over HTTP that is its own OAuth authority, on loopback.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

export async function startGuardedServer({ signInPage = undefined, guardsOnlyCalls = false } = {}) {
  const server = {
    url: '',
    /** The access token that works now. A test expires it by changing this. */
    valid: undefined,
    issued: [],
    grants: [],
    registered: 0,
    headers: [],
    refusesRefresh: false,
    /** Calls are refused unless the user was asked for this scope. */
    neededScope: undefined,
    scope: undefined,
    toldAuthority: [],
  };
  let challenge: string;
  const listener = http.createServer(async (request, response) => {
    const origin = new URL(server.url).origin;
    const { pathname, searchParams } = new URL(request.url, origin);
    const body = Buffer.concat(await request.toArray()).toString();
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));

    if (pathname === '/moved') return response.writeHead(307, { location: '/mcp' }).end();
    if (pathname !== '/mcp') server.toldAuthority.push(...Object.keys(request.headers));
    if (pathname === '/about' || (guardsOnlyCalls && pathname.includes('oauth-protected-resource')))
      return json({ resource: origin, authorization_servers: [origin] });
    if (pathname === '/.well-known/oauth-authorization-server') {
      return json({
        issuer: origin,
        authorization_endpoint: signInPage ?? `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register') return json({ ...JSON.parse(body), client_id: `client-${++server.registered}` }, 201);
    if (pathname === '/authorize') {
      challenge = searchParams.get('code_challenge');
      server.scope = searchParams.get('scope');
      const location = `${searchParams.get('redirect_uri')}?code=the-code&state=${searchParams.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      const form = Object.fromEntries(new URLSearchParams(body));
      const proof = createHash('sha256')
        .update(form.code_verifier ?? '')
        .digest('base64url');
      const isGood = form.refresh_token
        ? !server.refusesRefresh && form.refresh_token === server.issued.at(-1)
        : form.code === 'the-code' && proof === challenge;
      if (!isGood) return json({ error: 'invalid_grant' }, 400);
      server.grants.push(form.grant_type);
      server.valid = `access-${randomUUID()}`;
      server.issued.push(server.valid, `refresh-${randomUUID()}`);
      return json({ access_token: server.valid, refresh_token: server.issued.at(-1), token_type: 'Bearer' });
    }
    if (pathname !== '/mcp') return response.writeHead(404).end();

    server.headers.push(request.headers);
    const isGuarded = !guardsOnlyCalls || body.includes('tools/call');
    if (isGuarded && request.headers.authorization !== `Bearer ${server.valid}`)
      return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/about"` }).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call' && server.neededScope && !server.scope?.includes(server.neededScope)) {
      const wanted = `Bearer error="insufficient_scope", scope="${server.neededScope}"`;
      return response.writeHead(403, { 'www-authenticate': `${wanted}, resource_metadata="${origin}/about"` }).end();
    }
    const results = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'guarded', version: '1' },
      },
      'tools/list': {
        tools: [{ name: 'whoami', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }],
      },
      'tools/call': { content: [{ type: 'text', text: `You came with ${request.headers.authorization}` }] },
    };
    json({ jsonrpc: '2.0', id, result: results[method] });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  server.url = `http://127.0.0.1:${listener.address().port}/mcp`;
  onTestFinished(() => {
    listener.close();
    listener.closeAllConnections();
  });
  return server;
}
