import ipaddr from 'ipaddr.js';

/** Anything but an ordinary address on the public internet: loopback, private, link-local, reserved, or unreadable. */
export function isPrivateAddress(address: string): boolean {
  return !ipaddr.isValid(address) || ipaddr.process(address).range() !== 'unicast';
}

/** A listed host covers its name at any port, or one port if it gives one. People also paste whole addresses. */
export function isListed(url: URL, hosts: readonly string[]): boolean {
  const plain = hosts.map((host) =>
    host
      .trim()
      .toLowerCase()
      .replace(/^https?:\/\/|\/.*$/g, ''),
  );
  return plain.includes(url.host) || plain.includes(url.hostname);
}
