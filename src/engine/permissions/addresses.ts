import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** On a network without IPv4, every IPv4 host has an address in here, which ends in its own. */
const TRANSLATED_IPV4 = ipaddr.parseCIDR('64:ff9b::/96');

/** Anything but an ordinary address on the public internet: loopback, private, link-local, reserved, or unreadable. */
export function isPrivateAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return true;
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range() !== 'unicast';
  if (parsed.match(TRANSLATED_IPV4)) return isPrivateAddress(parsed.toByteArray().slice(-4).join('.'));
  return parsed.range() !== 'unicast' || !parsed.match(GLOBAL_IPV6);
}

/** A listed host covers its name at any port, or one port if it gives one. People also paste whole addresses. */
export function isListed(url: URL, hosts: readonly string[]): boolean {
  return hosts.some((listed) => {
    const bare = listed.trim().replace(/^https?:\/\/|\/.*$/gi, '');
    const host = ipaddr.IPv6.isValid(bare) ? `[${bare}]` : bare;
    const written = `${url.protocol}//${host}`;
    if (!URL.canParse(written)) return false;
    const { hostname, port } = new URL(written);
    return hostname === url.hostname && (port === url.port || !/:\d+$/.test(host));
  });
}
